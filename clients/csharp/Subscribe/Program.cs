// Print each move of a hanoi-stream as STEP DISK FROM TO.
// With --indexed, print it like [2] A->C.
//
//   dotnet run --project Subscribe -- ws://127.0.0.1:8765/live/main
#if !UNITY_5_3_OR_NEWER // Unity compiles every script of a package
using System;
using System.IO;
using HanoiStream;

var indexed = args.Length == 2 && args[1] == "--indexed";
if (args.Length != 1 && !indexed)
{
    Console.Error.WriteLine("usage: Subscribe URL [--indexed]");
    return 1;
}
try
{
    await foreach (var next in HanoiClient.Events(args[0]))
    {
        if (next is not Move move) continue;
        if (indexed) Console.WriteLine(move.ToIndexed());
        else Console.WriteLine($"{move.Step} {move.Disk} {move.From} {move.To}");
    }
    return 0;
}
catch (Exception error) when (
    error is HanoiException
        or InvalidDataException
        or UriFormatException
        or ArgumentException)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 1;
}
#endif
