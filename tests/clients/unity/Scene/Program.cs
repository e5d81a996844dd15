// Plays Unity's part for a solve of three disks: prints each move, and then where the disks lie.
using System;
using System.Linq;
using System.Reflection;
using System.Threading;
using HanoiStream;
using UnityEngine;

Transform[] Three() => new[] { 0, 10, 20 }.Select(x => new Transform { position = new() { x = x } }).ToArray();
var tower = new HanoiTower { url = args[0], pegs = Three(), disks = Three(), diskHeight = 1 };
void Send(string message) => typeof(HanoiTower).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(tower, null);

ulong step = 0;
tower.Moved += move => { step = move.Step; Console.WriteLine(move.ToIndexed()); };
Send("OnEnable");
for (; step < 7; Thread.Sleep(1)) Send("Update");
for (var frame = 0; frame < 50; frame++) Send("Update");
Send("OnDisable");
Console.WriteLine(string.Join(" ", tower.disks.Select(disk => $"{disk.position.x},{disk.position.y}")));
