// Runs HanoiClient with short timeouts. See `Options` in ../../programs.py.
//
//   Follow URL RETRY_FOR TIMEOUT PAUSE
using System;
using System.Threading.Tasks;
using HanoiStream;

var retryFor = double.Parse(args[1]);
var timeout = double.Parse(args[2]);
var pause = TimeSpan.FromSeconds(double.Parse(args[3]));
try
{
    await foreach (var next in HanoiClient.Events(args[0], retryFor, timeout: timeout))
    {
        if (next is Hello)
        {
            Console.WriteLine("hello");
            await Task.Delay(pause);
        }
        if (next is Move move)
            Console.WriteLine($"{move.Step} {move.Disk} {move.From} {move.To}");
    }
    return 0;
}
catch (HanoiException error)
{
    Console.WriteLine($"error: {error.Message}");
    return 1;
}
