// Reads a stream, looks at every move's pegs, and prints as ../consumer.mjs does.
using System;
using System.Diagnostics;
using HanoiStream;

long moves = 0, disks = 0;
var watch = Stopwatch.StartNew();
await foreach (var next in HanoiClient.Events(args[0]))
{
    if (next is not Move move) continue;
    moves++;
    disks += Count(move.Before) + Count(move.After);
}
Console.WriteLine($"{moves} {disks} {watch.Elapsed.TotalSeconds}");

static int Count(Pegs pegs) => pegs[Peg.A].Count + pegs[Peg.B].Count + pegs[Peg.C].Count;
