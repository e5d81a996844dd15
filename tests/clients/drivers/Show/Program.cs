// Prints as ../show.mjs does.
using System;
using System.Linq;
using HanoiStream;

try
{
    await foreach (var shown in HanoiClient.Shown(args[0]))
    {
        var stacks = Enum.GetValues<Peg>().Select(peg => string.Join(",", shown.Pegs[peg]));
        var move = shown.Move == null ? "-" : $"{shown.Move.From}{shown.Move.To}";
        Console.WriteLine($"{shown.Step} {string.Join("/", stacks)} {move}");
    }
}
catch (HanoiException error)
{
    Console.WriteLine(error.Code);
}
