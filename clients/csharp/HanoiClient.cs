// A hanoi-stream client for Unity and .NET. It needs only .NET Standard 2.1 and C# 9.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.WebSockets;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace HanoiStream
{
    public enum Peg { A, B, C }

    /// <summary>Each peg from bottom to top. Disk 1 is the smallest.</summary>
    public sealed class Pegs
    {
        readonly int[][] stacks;
        internal Pegs(object? map) => stacks = new[] { "A", "B", "C" }
            .Select(peg => ((object?[])((Map)map!)[peg]!).Select(Convert.ToInt32).ToArray()).ToArray();
        public IReadOnlyList<int> this[Peg peg] => stacks[(int)peg];
        public int Disks => stacks.Sum(stack => stack.Length);
    }

    public abstract class HanoiEvent
    {
        private protected HanoiEvent(Map map) => Step = Convert.ToUInt64(map["step"]);
        public ulong Step { get; }
    }

    public sealed class Hello : HanoiEvent
    {
        internal Hello(Map map) : base(map) =>
            (Id, Pegs, Total) = ((string)map["id"]!, new Pegs(map["pegs"]), map["total"] is null ? null : Convert.ToUInt64(map["total"]));
        public string Id { get; }
        public Pegs Pegs { get; }
        public ulong? Total { get; }
    }

    public sealed class Move : HanoiEvent
    {
        internal Move(Map map) : base(map)
        {
            (Disk, Delay) = (Convert.ToInt32(map["disk"]), Convert.ToDouble(map["delay"]));
            (From, To) = (Enum.Parse<Peg>((string)map["from"]!), Enum.Parse<Peg>((string)map["to"]!));
            (Before, After) = (new Pegs(map["before"]), new Pegs(map["after"]));
        }
        public int Disk { get; }
        public Peg From { get; }
        public Peg To { get; }
        /// <summary>Scheduled seconds since the move before.</summary>
        public double Delay { get; }
        public Pegs Before { get; }
        public Pegs After { get; }

        /// <summary>The disk as Unity tutorials number it: 0 is the largest.</summary>
        public int Index => Before.Disks - Disk;
        /// <summary>Like "[2] A->C".</summary>
        public string ToIndexed() => $"[{Index}] {From}->{To}";
    }

    public sealed class End : HanoiEvent
    {
        internal End(Map map) : base(map) => Reason = (string)map["reason"]!;
        public string Reason { get; }
    }

    public sealed class HanoiException : Exception
    {
        public HanoiException(string code, string message) : base(message) => Code = code;
        public string Code { get; }
    }

    public static class HanoiClient
    {
        /// <summary>One Hello, each Move once, and End, however often the connection is lost.</summary>
        /// <exception cref="HanoiException">The server's error, or retryFor seconds without a connection.</exception>
        public static async IAsyncEnumerable<HanoiEvent> Events(
            string url, double retryFor = 30, [EnumeratorCancellation] CancellationToken cancel = default)
        {
            var address = new UriBuilder(new Uri(url));
            var query = new Dictionary<string, string>();
            foreach (var pair in address.Query.TrimStart('?').Split('&').Select(pair => pair.Split('=', 2)))
                if (pair.Length == 2 && pair[0] != "encoding") query[pair[0]] = pair[1];
            ulong? step = null;
            DateTime? deadline = DateTime.UtcNow.AddSeconds(Math.Min(2, retryFor)); // a wrong address should fail soon
            while (true)
            {
                address.Query = string.Join("&", query.Select(pair => $"{pair.Key}={pair.Value}"));
                var trouble = step is null ? "no connection" : "the connection was lost";
                var openedAt = step;
                await foreach (var map in Connection(address.Uri, cancel).ConfigureAwait(false))
                {
                    map.TryGetValue("type", out var type);
                    if (type is "error")
                    {
                        trouble = (string)map["message"]!;
                        if (map["code"] is "unavailable") break;
                        throw new HanoiException((string)map["code"]!, trouble);
                    }
                    deadline = null;
                    HanoiEvent? known = type switch
                    {
                        "hello" when step is null => new Hello(map),
                        "move" => new Move(map),
                        "end" => new End(map),
                        _ => null,
                    };
                    if (known is null) continue;
                    if (known is Hello hello) (query["id"], openedAt) = (Uri.EscapeDataString(hello.Id), hello.Step);
                    step = known.Step;
                    yield return known;
                    if (known is End) yield break;
                }
                deadline ??= DateTime.UtcNow.AddSeconds(retryFor);
                if (DateTime.UtcNow > deadline) throw new HanoiException("unavailable", $"gave up on {address.Host}: {trouble}");
                if (step is not null)
                {
                    query["since"] = $"{step}";
                    if (query.TryGetValue("limit", out var limit)) query["limit"] = $"{ulong.Parse(limit) - (step - openedAt)}";
                }
                await Task.Delay(new Random().Next(100, 500), cancel).ConfigureAwait(false);
            }
        }

        /// <summary>The events of one connection, until it closes or fails.</summary>
        static async IAsyncEnumerable<Map> Connection(Uri address, [EnumeratorCancellation] CancellationToken cancel)
        {
            using var socket = new ClientWebSocket();
            if (address.IsLoopback) socket.Options.Proxy = null;
            var chunk = new byte[8192];
            while (true)
            {
                var message = new MemoryStream();
                try
                {
                    if (socket.State == WebSocketState.None) await socket.ConnectAsync(address, cancel).ConfigureAwait(false);
                    WebSocketReceiveResult part;
                    do
                    {
                        part = await socket.ReceiveAsync(new ArraySegment<byte>(chunk), cancel).ConfigureAwait(false);
                        if (part.MessageType == WebSocketMessageType.Close) yield break;
                        message.Write(chunk, 0, part.Count);
                    } while (!part.EndOfMessage);
                }
                catch (Exception error) when (error is WebSocketException or IOException)
                {
                    yield break;
                }
                message.Position = 0;
                while (message.Position < message.Length) // with batch=N, a message holds many events
                    if (MsgPack.Read(message) is Map map) yield return map;
            }
        }
    }

    /// <summary>Reads any msgpack value. What the protocol does not use is skipped, and read as null.</summary>
    static class MsgPack
    {
        public static object? Read(Stream bytes)
        {
            var code = (int)Number(bytes, 1);
            return code switch
            {
                < 0x80 => code,
                < 0x90 => ReadMap(bytes, code - 0x80),
                < 0xa0 => ReadArray(bytes, code - 0x90),
                < 0xc0 => Encoding.UTF8.GetString(Take(bytes, code - 0xa0)),
                0xc0 => null,
                0xc1 => throw new InvalidDataException("a message is not msgpack"),
                <= 0xc3 => code == 0xc3,
                <= 0xc6 => Skip(bytes, Length(bytes, 1 << (code - 0xc4))),
                <= 0xc9 => Skip(bytes, Length(bytes, 1 << (code - 0xc7)) + 1),
                0xca => BitConverter.Int32BitsToSingle((int)Number(bytes, 4)),
                0xcb => BitConverter.Int64BitsToDouble((long)Number(bytes, 8)),
                <= 0xcf => Number(bytes, 1 << (code - 0xcc)),
                <= 0xd3 => Signed(bytes, 1 << (code - 0xd0)),
                <= 0xd8 => Skip(bytes, (1 << (code - 0xd4)) + 1),
                <= 0xdb => Encoding.UTF8.GetString(Take(bytes, Length(bytes, 1 << (code - 0xd9)))),
                <= 0xdd => ReadArray(bytes, Length(bytes, 2 << (code - 0xdc))),
                <= 0xdf => ReadMap(bytes, Length(bytes, 2 << (code - 0xde))),
                _ => code - 0x100,
            };
        }

        static Map ReadMap(Stream bytes, int count)
        {
            var map = new Map();
            for (var i = 0; i < count; i++)
                if ((Read(bytes), Read(bytes)) is (string key, var value)) map[key] = value;
            return map;
        }

        static object?[] ReadArray(Stream bytes, int count) => Enumerable.Range(0, count).Select(_ => Read(bytes)).ToArray();

        static ulong Number(Stream bytes, int width) => Take(bytes, width).Aggregate(0UL, (sum, next) => sum << 8 | next);

        static long Signed(Stream bytes, int width) => (long)Number(bytes, width) << (64 - 8 * width) >> (64 - 8 * width);

        static int Length(Stream bytes, int width) => (int)Math.Min(Number(bytes, width), (ulong)bytes.Length);

        static object? Skip(Stream bytes, int count)
        {
            Take(bytes, count);
            return null;
        }

        static byte[] Take(Stream bytes, int count)
        {
            var taken = new byte[count];
            return bytes.Read(taken, 0, count) == count ? taken : throw new InvalidDataException("a message is cut short");
        }
    }
}
