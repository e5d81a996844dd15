// Plays Unity's part: Scene URL DISKS
//
// Each line of input is a command, and is answered with a line of JSON: the moves that
// began, where the disks were after each frame, and the bytes of memory in use.
//
//   Play, Pause, Step, OnEnable, OnDisable   call that method of the tower
//   frames N                                 runs N frames
//   moves N                                  runs frames until N moves have begun
//   rush N                                   the same at a move a frame, not recorded
//   url URL                                  sets the tower's url
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Threading;
using HanoiStream;
using UnityEngine;

Transform At(int x) => new Transform { position = new() { x = x } };

var tower = new HanoiTower
{
    url = args[0],
    pegs = new[] { At(0), At(10), At(20) },
    disks = Enumerable.Range(0, int.Parse(args[1])).Select(_ => At(-1)).ToArray(),
    diskHeight = 1,
    secondsAMove = 6 * Time.deltaTime,
};
var moves = new List<string>();
var frames = new List<float[][]>();
tower.Moved += move => moves.Add(move.ToIndexed());

void Call(string method)
{
    var any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
    typeof(HanoiTower).GetMethod(method, any).Invoke(tower, null);
}

void RunFrame()
{
    if (tower.enabled) Call("Update");
    var places = tower.disks.Select(disk => new[] { disk.position.x, disk.position.y });
    frames.Add(places.ToArray());
}

while (Console.ReadLine() is string line)
{
    var words = line.Split();
    if (words[0] == "frames")
    {
        while (frames.Count < int.Parse(words[1])) RunFrame();
    }
    else if (words[0] == "moves")
    {
        while (moves.Count < int.Parse(words[1]))
        {
            RunFrame();
            Thread.Sleep(1);
        }
    }
    else if (words[0] == "rush")
    {
        tower.secondsAMove = 0;
        while (moves.Count < int.Parse(words[1])) Call("Update");
    }
    else if (words[0] == "url") tower.url = words[1];
    else Call(words[0]);

    var memory = GC.GetTotalMemory(forceFullCollection: true);
    Console.WriteLine(JsonSerializer.Serialize(new { moves, frames, memory }));
    moves.Clear();
    frames.Clear();
}
