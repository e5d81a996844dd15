// A hanoi-stream client for .NET and for Unity 2021.2 or newer. It needs only
// .NET Standard 2.1 and C# 9. To play as well as watch, add HanoiGame.cs.
//
// HanoiClient.Events opens one connection after another, and a StreamCursor says
// where each resumes.
//
// A paused session is just as quiet as a frozen server, and ClientWebSocket can
// neither send pings nor see them. So when a stream is quiet, a second, short
// connection asks the server where it stands. Simply reconnecting would not do: a
// private stream would start its wait again, and a slow one would never reach its
// next move.
#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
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

        internal Pegs(object? value)
        {
            var map = (Map)value!;
            stacks = new[] { Stack(map["A"]), Stack(map["B"]), Stack(map["C"]) };
        }

        public IReadOnlyList<int> this[Peg peg] => stacks[(int)peg];
        public int Disks => stacks.Sum(stack => stack.Length);

        static int[] Stack(object? disks) =>
            Array.ConvertAll((object?[])disks!, Convert.ToInt32);
    }

    public abstract class HanoiEvent
    {
        private protected HanoiEvent(Map map) => Step = Convert.ToUInt64(map["step"]);

        public ulong Step { get; }
    }

    public sealed class Hello : HanoiEvent
    {
        internal Hello(Map map) : base(map)
        {
            Id = (string)map["id"]!;
            Pegs = new Pegs(map["pegs"]);
            if (map["total"] != null) Total = Convert.ToUInt64(map["total"]);
            IsGame = map.GetValueOrDefault("game") is true;
        }

        public string Id { get; }
        public Pegs Pegs { get; }
        /// <summary>The last step, or null while it is not known.</summary>
        public ulong? Total { get; }
        /// <summary>Whether a player makes the moves.</summary>
        public bool IsGame { get; }
    }

    public sealed class Move : HanoiEvent
    {
        internal Move(Map map) : base(map)
        {
            Disk = Convert.ToInt32(map["disk"]);
            From = Enum.Parse<Peg>((string)map["from"]!);
            To = Enum.Parse<Peg>((string)map["to"]!);
            Delay = Convert.ToDouble(map["delay"]);
            Before = new Pegs(map["before"]);
            After = new Pegs(map["after"]);
            IsUndo = map.GetValueOrDefault("undo") is true;
        }

        public int Disk { get; }
        public Peg From { get; }
        public Peg To { get; }
        /// <summary>Scheduled seconds since the move before.</summary>
        public double Delay { get; }
        public Pegs Before { get; }
        public Pegs After { get; }
        /// <summary>Whether this move takes an earlier one back.</summary>
        public bool IsUndo { get; }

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

    public class HanoiException : Exception
    {
        public HanoiException(string code, string message) : base(message)
        {
            Code = code;
        }

        public string Code { get; }
    }

    public static class HanoiClient
    {
        /// <summary>
        /// One Hello, each Move once, and End, however often the connection is lost.
        /// The server has timeout seconds to answer.
        /// </summary>
        /// <exception cref="HanoiException">
        /// The server's error, or retryFor seconds without a connection.
        /// </exception>
        public static async IAsyncEnumerable<HanoiEvent> Events(
            string url,
            double retryFor = 30,
            [EnumeratorCancellation] CancellationToken cancel = default,
            double timeout = 10)
        {
            var cursor = new StreamCursor(url);
            var retry = new StreamRetry(cursor.Url().Host, retryFor);
            while (true)
            {
                var trouble = "";
                var maps = ReadConnection(cursor, timeout, cancel);
                await foreach (var map in maps.ConfigureAwait(false))
                {
                    if (map.GetValueOrDefault("type") is "error")
                    {
                        trouble = (string)map["message"]!;
                        if (map["code"] is "unavailable") break;
                        throw new HanoiException((string)map["code"]!, trouble);
                    }
                    retry.Reset();
                    var next = cursor.Advance(map);
                    if (next != null) yield return next;
                    if (next is End) yield break;
                }
                await retry.Wait(trouble, cancel).ConfigureAwait(false);
            }
        }

        /// <summary>
        /// The events of one connection. If it is lost, the last is an "unavailable"
        /// error.
        /// </summary>
        static async IAsyncEnumerable<Map> ReadConnection(
            StreamCursor cursor,
            double timeout,
            [EnumeratorCancellation] CancellationToken cancel)
        {
            using var connection = new StreamSocket(cursor.Url(), cancel);
            var answered = false;
            while (true)
            {
                await connection.Wait(timeout).ConfigureAwait(false);
                if (connection.IsQuiet && answered)
                {
                    var probe = IsMerelyQuiet(cursor, timeout, cancel);
                    if (await probe.ConfigureAwait(false)) continue;
                }
                if (connection.IsQuiet)
                {
                    yield return Unavailable("the server does not answer");
                    yield break;
                }
                var message = connection.Take();
                if (message == null) break;
                answered = true;
                foreach (var map in MsgPack.ReadMaps(message)) yield return map;
            }
            if (cursor.Step == null) yield return Unavailable("no connection");
            else yield return Unavailable("the connection was lost");
        }

        /// <summary>
        /// Whether the server answers, and has no move that should have come by now.
        /// </summary>
        static async Task<bool> IsMerelyQuiet(
            StreamCursor cursor, double timeout, CancellationToken cancel)
        {
            using var probe = new StreamSocket(cursor.ProbeUrl(), cancel);
            await probe.Wait(timeout).ConfigureAwait(false);
            if (probe.IsQuiet) return false;
            var message = probe.Take();
            if (message == null) return false;
            var answer = MsgPack.ReadMaps(message).FirstOrDefault();
            return answer?.GetValueOrDefault("type") switch
            {
                "hello" => new Hello(answer).Step <= cursor.Step,
                // A full server is alive, and hanging up would give our place away.
                "error" => answer["code"] is "unavailable",
                _ => false,
            };
        }

        internal static Map Unavailable(string message) => new Map
        {
            ["type"] = "error",
            ["code"] = "unavailable",
            ["message"] = message,
        };
    }

    /// <summary>When to try again, and when to give up.</summary>
    sealed class StreamRetry
    {
        const double FirstRetrySeconds = 2; // a wrong address should fail soon

        readonly Stopwatch timeInTrouble = Stopwatch.StartNew();
        readonly string host;
        readonly double retryFor;

        public StreamRetry(string host, double retryFor)
        {
            this.host = host;
            this.retryFor = retryFor;
        }

        public bool ServerFound { get; set; }

        /// <summary>Notes a success: the next outage gets all of retryFor.</summary>
        public void Reset()
        {
            ServerFound = true;
            timeInTrouble.Reset();
        }

        /// <summary>Waits until the next try is due.</summary>
        /// <exception cref="HanoiException">Time is up.</exception>
        public Task Wait(string trouble, CancellationToken cancel)
        {
            timeInTrouble.Start(); // unless it is running already
            var patience = retryFor;
            if (!ServerFound) patience = Math.Min(FirstRetrySeconds, patience);
            if (timeInTrouble.Elapsed.TotalSeconds >= patience)
            {
                var message = $"gave up on {host}: {trouble}";
                throw new HanoiException("unavailable", message);
            }
            // The random wait keeps a crowd from coming back all at once.
            return Task.Delay(new Random().Next(100, 500), cancel);
        }
    }

    /// <summary>How far the stream has been read, and so where to resume it.</summary>
    sealed class StreamCursor
    {
        readonly Uri address;
        // The values stay escaped, as they are in a URL.
        readonly Dictionary<string, string> query = new Dictionary<string, string>();
        ulong firstStep;

        public StreamCursor(string url)
        {
            address = new Uri(url);
            foreach (var parameter in address.Query.TrimStart('?').Split('&'))
            {
                var parts = parameter.Split('=', 2);
                if (parts.Length == 2) query[parts[0]] = parts[1];
            }
            query.Remove("encoding");
        }

        public ulong? Step { get; private set; }

        /// <summary>
        /// Notes an event and returns it, or null if it is a repeated hello or unknown.
        /// </summary>
        public HanoiEvent? Advance(Map map)
        {
            switch (map.GetValueOrDefault("type"))
            {
                case "hello" when Step == null:
                    var hello = new Hello(map);
                    query["id"] = Uri.EscapeDataString(hello.Id);
                    firstStep = hello.Step;
                    Step = hello.Step;
                    return hello;
                case "move":
                    var move = new Move(map);
                    Step = move.Step;
                    return move;
                case "end":
                    return new End(map);
                default:
                    return null;
            }
        }

        public Uri Url()
        {
            if (Step == null) return WithQuery(query);
            var resumed = new Dictionary<string, string>(query);
            resumed["since"] = $"{Step}";
            if (query.TryGetValue("limit", out var limit))
                resumed["limit"] = $"{ulong.Parse(limit) - (Step - firstStep)}";
            return WithQuery(resumed);
        }

        /// <summary>
        /// Returns a URL that asks only for a hello, which tells a live session's step.
        /// </summary>
        public Uri ProbeUrl()
        {
            var probe = new Dictionary<string, string>(query);
            probe.Remove("since");
            probe["limit"] = "0";
            return WithQuery(probe);
        }

        Uri WithQuery(Dictionary<string, string> parameters)
        {
            var pairs = parameters.Select(pair => $"{pair.Key}={pair.Value}");
            return new UriBuilder(address) { Query = string.Join("&", pairs) }.Uri;
        }
    }

    /// <summary>
    /// A WebSocket that can be waited on for a limited time. Cancelling a receive would
    /// abort the socket, so an unfinished one is kept for the next wait.
    /// </summary>
    sealed class StreamSocket : IDisposable
    {
        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly byte[] buffer = new byte[8192];
        readonly Uri url;
        readonly CancellationToken cancel;
        Task<MemoryStream?>? receiving;

        public StreamSocket(Uri url, CancellationToken cancel)
        {
            this.url = url;
            this.cancel = cancel;
            if (url.IsLoopback) socket.Options.Proxy = null;
        }

        public bool IsQuiet => receiving?.IsCompleted != true;
        public bool HasOpened { get; private set; }

        /// <summary>Sends a request. Take its answer before the next.</summary>
        public void Send(byte[] request) => receiving = Receive(request);

        /// <summary>Waits for a message or the close, or until time is up.</summary>
        public async Task Wait(double seconds)
        {
            receiving ??= Receive();
            if (IsQuiet)
            {
                using var timer = new CancellationTokenSource();
                var milliseconds = (int)Math.Min(1000 * seconds, int.MaxValue);
                var timeIsUp = Task.Delay(milliseconds, timer.Token);
                await Task.WhenAny(receiving, timeIsUp).ConfigureAwait(false);
                timer.Cancel();
            }
            cancel.ThrowIfCancellationRequested();
        }

        /// <summary>The message that has come, or null after the close.</summary>
        public MemoryStream? Take()
        {
            var message = receiving!.GetAwaiter().GetResult();
            receiving = null;
            return message;
        }

        public void Dispose() => socket.Dispose();

        async Task<MemoryStream?> Receive(byte[]? request = null)
        {
            var message = new MemoryStream();
            try
            {
                if (socket.State == WebSocketState.None)
                    await socket.ConnectAsync(url, cancel).ConfigureAwait(false);
                HasOpened = true;
                if (request != null) await Write(request).ConfigureAwait(false);
                WebSocketReceiveResult part;
                do
                {
                    var into = new ArraySegment<byte>(buffer);
                    var read = socket.ReceiveAsync(into, cancel);
                    part = await read.ConfigureAwait(false);
                    if (part.MessageType == WebSocketMessageType.Close) return null;
                    if (part.MessageType == WebSocketMessageType.Text)
                        throw new InvalidDataException("a message is not msgpack");
                    message.Write(buffer, 0, part.Count);
                } while (!part.EndOfMessage);
            }
            catch (Exception error) when (IsLoss(error))
            {
                return null;
            }
            message.Position = 0;
            return message;
        }

        Task Write(ArraySegment<byte> message) =>
            socket.SendAsync(message, WebSocketMessageType.Binary, true, cancel);

        // The last two come from a receive that was still waiting when we hung up.
        static bool IsLoss(Exception error) =>
            error is WebSocketException
                or IOException
                or OperationCanceledException
                or ObjectDisposedException;
    }

    /// <summary>
    /// Reads any msgpack value. What the protocol does not use is read as null.
    /// </summary>
    static class MsgPack
    {
        /// <summary>Returns a message's events. With batch=N, there are many.</summary>
        public static IEnumerable<Map> ReadMaps(Stream bytes)
        {
            while (bytes.Position < bytes.Length)
            {
                if (Read(bytes) is Map map) yield return map;
            }
        }

        public static object? Read(Stream bytes)
        {
            var code = (int)Number(bytes, 1);

            // Each family of codes counts up through widths of 1, 2, 4 ... bytes.
            int Width(int firstCode) => 1 << (code - firstCode);

            return code switch
            {
                < 0x80 => code,
                < 0x90 => ReadMap(bytes, code - 0x80),
                < 0xa0 => ReadArray(bytes, code - 0x90),
                < 0xc0 => ReadString(bytes, code - 0xa0),
                0xc0 => null,
                0xc1 => throw new InvalidDataException("a message is not msgpack"),
                0xc2 => false,
                0xc3 => true,
                <= 0xc6 => Skip(bytes, Length(bytes, Width(0xc4))), // binary
                <= 0xc9 => Skip(bytes, Length(bytes, Width(0xc7)) + 1), // extension
                0xca => BitConverter.Int32BitsToSingle((int)Number(bytes, 4)),
                0xcb => BitConverter.Int64BitsToDouble((long)Number(bytes, 8)),
                <= 0xcf => Number(bytes, Width(0xcc)),
                <= 0xd3 => Signed(bytes, Width(0xd0)),
                <= 0xd8 => Skip(bytes, Width(0xd4) + 1), // extension of a fixed size
                <= 0xdb => ReadString(bytes, Length(bytes, Width(0xd9))),
                <= 0xdd => ReadArray(bytes, Length(bytes, 2 * Width(0xdc))),
                <= 0xdf => ReadMap(bytes, Length(bytes, 2 * Width(0xde))),
                _ => code - 0x100,
            };
        }

        static Map ReadMap(Stream bytes, int count)
        {
            var map = new Map();
            for (var i = 0; i < count; i++)
            {
                var key = Read(bytes);
                var value = Read(bytes);
                if (key is string name) map[name] = value;
            }
            return map;
        }

        static object?[] ReadArray(Stream bytes, int count)
        {
            var values = new object?[count];
            for (var i = 0; i < count; i++) values[i] = Read(bytes);
            return values;
        }

        static string ReadString(Stream bytes, int count) =>
            Encoding.UTF8.GetString(Take(bytes, count));

        static ulong Number(Stream bytes, int width)
        {
            ulong number = 0;
            foreach (var next in Take(bytes, width)) number = number << 8 | next;
            return number;
        }

        static long Signed(Stream bytes, int width)
        {
            // Shifting up and back down copies the sign into the unused bits.
            var unused = 64 - 8 * width;
            return (long)Number(bytes, width) << unused >> unused;
        }

        // The cap keeps a damaged length from asking for gigabytes.
        static int Length(Stream bytes, int width) =>
            (int)Math.Min(Number(bytes, width), (ulong)bytes.Length);

        static object? Skip(Stream bytes, int count)
        {
            Take(bytes, count);
            return null;
        }

        static byte[] Take(Stream bytes, int count)
        {
            var taken = new byte[count];
            if (bytes.Read(taken, 0, count) < count)
                throw new InvalidDataException("a message is cut short");
            return taken;
        }
    }
}
