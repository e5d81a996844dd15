// A hanoi-stream client for .NET and for Unity 2021.2 or newer. It needs only
// .NET Standard 2.1 and C# 9. To play as well as watch, add HanoiGame.cs.
//
// HanoiClient.Events opens one connection after another, and a StreamCursor checks
// each move and says where to resume. HanoiClient.Shown adds the presenter's focus.
//
// A paused session is just as quiet as a frozen server, and ClientWebSocket can
// neither send pings nor see them. So when a stream is quiet, a second, short
// connection asks the server where it stands. Simply reconnecting would not do: a
// private stream would start its wait again, and a slow one would never reach its
// next move.
#nullable enable
using System;
using System.Buffers.Binary;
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
        readonly int[] a, b, c;

        internal Pegs(int[] a, int[] b, int[] c)
        {
            this.a = a;
            this.b = b;
            this.c = c;
        }

        internal Pegs(object? map)
            : this(Read(map, "A"), Read(map, "B"), Read(map, "C"))
        {
        }

        public IReadOnlyList<int> this[Peg peg] => Stack(peg);
        public int Disks => a.Length + b.Length + c.Length;

        internal int[] Stack(Peg peg) => peg switch
        {
            Peg.A => a,
            Peg.B => b,
            Peg.C => c,
            _ => throw new ArgumentOutOfRangeException(nameof(peg)),
        };

        static int[] Read(object? map, string peg) =>
            Array.ConvertAll((object?[])((Map)map!)[peg]!, Convert.ToInt32);
    }

    public abstract class HanoiEvent
    {
        private protected HanoiEvent(ulong step) => Step = step;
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
            HasClock = map.GetValueOrDefault("live") is true && !IsGame;
        }

        public string Id { get; }
        public Pegs Pegs { get; }
        /// <summary>The last step, or null while it is not known.</summary>
        public ulong? Total { get; }
        /// <summary>Whether a player makes the moves.</summary>
        public bool IsGame { get; }
        internal bool HasClock { get; }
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

        internal Move(
            ulong step, int disk, Peg from, Peg to, double delay,
            Pegs before, Pegs after)
            : base(step)
        {
            Disk = disk;
            From = from;
            To = to;
            Delay = delay;
            Before = before;
            After = after;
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

    /// <summary>A live session's pace, and the earlier step that it may show.</summary>
    sealed class Clock : HanoiEvent
    {
        public Clock(Map map) : base(map)
        {
            Rate = Convert.ToDouble(map["rate"]);
            IsPaused = map["paused"] is true;
            if (map.GetValueOrDefault("focus") is { } focus)
                Focus = Convert.ToUInt64(focus);
        }

        public double Rate { get; }
        public bool IsPaused { get; }
        public ulong? Focus { get; }
    }

    /// <summary>What the class sees.</summary>
    public sealed class Shown
    {
        internal Shown(ulong step, Pegs pegs, Move? move = null)
        {
            Step = step;
            Pegs = pegs;
            Move = move;
        }

        internal Shown(Move move) : this(move.Step, move.After, move)
        {
        }

        public ulong Step { get; }
        public Pegs Pegs { get; }
        /// <summary>The move that led here, or null after a jump.</summary>
        public Move? Move { get; }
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
        /// The server's error, a gap or an illegal move, or retryFor seconds without a
        /// connection.
        /// </exception>
        public static IAsyncEnumerable<HanoiEvent> Events(
            string url,
            double retryFor = 30,
            CancellationToken cancel = default,
            double timeout = 10)
        {
            return Follow(url, retryFor, timeout, withClocks: false, cancel);
        }

        /// <summary>
        /// What the class sees at each change, backwards too. A live session is
        /// followed past its end and into a new puzzle; any other stream ends.
        /// </summary>
        /// <exception cref="HanoiException">As from Events.</exception>
        public static async IAsyncEnumerable<Shown> Shown(
            string url,
            double retryFor = 30,
            [EnumeratorCancellation] CancellationToken cancel = default,
            double timeout = 10)
        {
            while (true)
            {
                var run = ShownOfRun(url, retryFor, timeout, cancel)
                    .GetAsyncEnumerator();
                await using var disposal = run.ConfigureAwait(false);
                for (var hasShown = false; ; hasShown = true)
                {
                    try
                    {
                        if (!await run.MoveNextAsync().ConfigureAwait(false))
                            yield break;
                    }
                    catch (HanoiException error)
                        when (hasShown && (error.Code is "replaced" or "not-found"))
                    {
                        break; // another run may have taken its place
                    }
                    yield return run.Current;
                }
            }
        }

        /// <summary>
        /// What the class sees of one run. A stream never goes backwards. Its clock
        /// names an earlier step, the focus, which may also run on by itself. So
        /// whatever lies before the present is fetched apart.
        /// </summary>
        static async IAsyncEnumerable<Shown> ShownOfRun(
            string url,
            double retryFor,
            double timeout,
            [EnumeratorCancellation] CancellationToken cancel)
        {
            using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
            var lingering = StreamCursor.With(url, "linger=1");
            var stream =
                Follow(lingering, retryFor, timeout, withClocks: true, stop.Token)
                .GetAsyncEnumerator();
            Task<bool>? pending = null;
            try
            {
                await stream.MoveNextAsync().ConfigureAwait(false);
                var hello = (Hello)stream.Current;
                var focus = new StreamFocus();
                var present = new Shown(hello.Step, hello.Pegs);
                ulong? step = null; // the one that was shown last
                // A session's clock comes next, and may have a focus.
                if (!hello.HasClock)
                {
                    step = present.Step;
                    yield return present;
                }
                while (true)
                {
                    pending ??= stream.MoveNextAsync().AsTask();
                    var hasRunOn = focus.IsRunning;
                    if (await focus.Race(pending).ConfigureAwait(false))
                    {
                        if (!await pending.ConfigureAwait(false)) yield break;
                        pending = null;
                        if (stream.Current is Move move) present = new Shown(move);
                        if (stream.Current is Clock clock) focus.Set(clock);
                        hasRunOn &= stream.Current is not Clock;
                    }

                    var wanted = focus.StepBefore(present.Step) ?? present.Step;
                    if (wanted == step) continue;
                    var isNext = step < wanted && wanted - step == 1;
                    var isAtHand = isNext ? present.Move != null : !hasRunOn;
                    if (wanted == present.Step && isAtHand)
                    {
                        yield return isNext ? present : new Shown(wanted, present.Pegs);
                    }
                    else
                    {
                        var playsOn = step < wanted && (isNext || hasRunOn);
                        var since = playsOn ? step!.Value : wanted;
                        var id = Uri.EscapeDataString(hello.Id);
                        var query = $"since={since}&limit={wanted - since}&id={id}&fps";
                        var part = StreamCursor.With(url, query);
                        var events = Events(part, retryFor, cancel, timeout);
                        await foreach (var next in events.ConfigureAwait(false))
                        {
                            if (next is Move move) yield return new Shown(move);
                            if (next is Hello there && !playsOn)
                                yield return new Shown(there.Step, there.Pegs);
                        }
                    }
                    step = wanted;
                }
            }
            finally
            {
                // An iterator cannot be disposed of while it is being read.
                stop.Cancel();
                if (pending != null) await Task.WhenAny(pending).ConfigureAwait(false);
                await stream.DisposeAsync().ConfigureAwait(false);
            }
        }

        static async IAsyncEnumerable<HanoiEvent> Follow(
            string url,
            double retryFor,
            double timeout,
            bool withClocks,
            [EnumeratorCancellation] CancellationToken cancel)
        {
            var cursor = new StreamCursor(url);
            var retry = new StreamRetry(cursor.Url().Host, retryFor);
            while (true)
            {
                var stepBefore = cursor.Step;
                var answered = false;
                var messages = ReadConnection(cursor, timeout, cancel);
                await foreach (var message in messages.ConfigureAwait(false))
                {
                    while (message.Position < message.Length)
                    {
                        var value = MsgPack.ReadEvent(message);
                        if (value is Map map
                            && map.GetValueOrDefault("type") is "error")
                        {
                            cursor.Loss = (string)map["message"]!;
                            if (map["code"] is "unavailable") break;
                            throw new HanoiException((string)map["code"]!, cursor.Loss);
                        }
                        answered = true;
                        retry.Reset();
                        var next = cursor.Advance(value);
                        if (next is null || (next is Clock && !withClocks)) continue;
                        yield return next;
                        if (next is End) yield break;
                    }
                    if (cursor.Loss != null) break;
                }
                if (answered && cursor.Step == stepBefore) cursor.ShrinkBatch();
                await retry.Wait(cursor.Loss!, cancel).ConfigureAwait(false);
            }
        }

        /// <summary>
        /// The messages of one connection. Then the cursor is told why they stopped.
        /// </summary>
        static async IAsyncEnumerable<MemoryStream> ReadConnection(
            StreamCursor cursor,
            double timeout,
            [EnumeratorCancellation] CancellationToken cancel)
        {
            using var connection = new StreamSocket(cursor.Url(), cancel);
            var answered = false;
            cursor.Loss = null;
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
                    cursor.Loss = "the server does not answer";
                    yield break;
                }
                var message = connection.Take();
                if (message == null) break;
                answered = true;
                yield return message;
            }
            cursor.Loss =
                cursor.Step == null ? "no connection" : "the connection was lost";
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

    /// <summary>
    /// The earlier step that the presenter shows. While it runs, no event tells of it.
    /// </summary>
    sealed class StreamFocus
    {
        readonly Stopwatch sinceSet = new Stopwatch();
        Clock? clock;
        ulong movesMade;

        public bool IsRunning => clock?.IsPaused == false;

        public void Set(Clock next)
        {
            clock = next.Focus == null ? null : next;
            movesMade = 0;
            sinceSet.Restart();
        }

        /// <summary>The focus, or null once it has reached the present.</summary>
        public ulong? StepBefore(ulong present)
        {
            if (clock != null
                && movesMade < clock.Step - clock.Focus
                && present <= clock.Step)
                return clock.Focus + movesMade;
            clock = null;
            return null;
        }

        /// <summary>Whether the task ends before the focus moves on.</summary>
        public async Task<bool> Race(Task task)
        {
            if (!IsRunning) return true;
            var seconds = (movesMade + 1) / clock!.Rate - sinceSet.Elapsed.TotalSeconds;
            await StreamSocket.WaitAtMost(task, seconds).ConfigureAwait(false);
            if (task.IsCompleted) return true;
            movesMade = (ulong)(sinceSet.Elapsed.TotalSeconds * clock.Rate);
            return false;
        }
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
        // The position, in copies of its own, since a caller may change an event's.
        readonly int[][] stacks = new int[3][];
        readonly int[] heights = new int[3];
        readonly bool maySkip;
        readonly string? limit;
        string url;
        int batch;
        ulong firstStep;

        public StreamCursor(string address)
        {
            var query = Parameters(new Uri(address).Query);
            if (!int.TryParse(query.GetValueOrDefault("batch"), out batch)) batch = 512;
            url = With(address, $"encoding&batch={batch}");
            maySkip = query.ContainsKey("fps");
            limit = query.GetValueOrDefault("limit");
        }

        public ulong? Step { get; private set; }
        /// <summary>Why the last connection was lost.</summary>
        public string? Loss { get; set; }

        /// <summary>
        /// Notes an event and returns it, or null if it is a repeated hello or unknown.
        /// </summary>
        /// <exception cref="HanoiException">It is out of sequence.</exception>
        public HanoiEvent? Advance(object? value)
        {
            if (value is Move move) return Follow(move);
            if (value is not Map map) return null;
            switch (map.GetValueOrDefault("type"))
            {
                case "hello" when Step == null:
                    var hello = new Hello(map);
                    url = With(url, $"id={Uri.EscapeDataString(hello.Id)}");
                    firstStep = hello.Step;
                    Step = hello.Step;
                    Place(hello.Pegs);
                    return hello;
                case "move":
                    return Follow(new Move(map));
                case "clock":
                    return new Clock(map);
                case "end":
                    var end = new End(map);
                    if (end.Step == Step) return end;
                    throw Damaged(
                        $"a gap: the end says step {end.Step}, after step {Step}");
                default:
                    return null;
            }
        }

        /// <summary>A bad link may never carry a long message whole.</summary>
        public void ShrinkBatch()
        {
            batch = Math.Max(1, batch / 16);
            url = With(url, $"batch={batch}");
        }

        public Uri Url()
        {
            if (Step == null) return new Uri(url);
            var rest =
                limit == null ? "" : $"={ulong.Parse(limit) - (Step - firstStep)}";
            return new Uri(With(url, $"since={Step}&limit{rest}"));
        }

        /// <summary>
        /// Returns a URL that asks only for a hello, which tells a live session's step.
        /// </summary>
        public Uri ProbeUrl() => new Uri(With(url, "since&limit=0"));

        /// <summary>
        /// Returns a URL with a query's parameters set. A name alone removes one.
        /// </summary>
        public static string With(string url, string query)
        {
            var address = new UriBuilder(new Uri(url));
            var pairs = Parameters($"{address.Query}&{query}")
                .Where(pair => pair.Value != null)
                .Select(pair => $"{pair.Key}={pair.Value}");
            address.Query = string.Join("&", pairs);
            return address.Uri.AbsoluteUri;
        }

        // The values stay escaped, as they are in a URL.
        static Dictionary<string, string?> Parameters(string query)
        {
            var parameters = new Dictionary<string, string?>();
            foreach (var parameter in query.TrimStart('?').Split('&'))
            {
                var parts = parameter.Split('=', 2);
                parameters[parts[0]] = parts.ElementAtOrDefault(1);
            }
            return parameters;
        }

        Move Follow(Move move)
        {
            if (Step == null) throw Damaged("a move came before hello");
            if (move.Step != Step + 1)
            {
                if (!(maySkip && move.Step > Step))
                    throw Damaged($"a gap: move {move.Step} came after step {Step}");
                Place(move.Before);
            }
            if (!IsAt(move.Before)
                || Top(move.From) != move.Disk
                || Top(move.To) <= move.Disk)
                throw Damaged($"move {move.Step} is illegal");
            heights[(int)move.From]--;
            stacks[(int)move.To][heights[(int)move.To]++] = move.Disk;
            if (!IsAt(move.After))
                throw Damaged($"the pegs after move {move.Step} do not follow from it");
            Step = move.Step;
            return move;
        }

        void Place(Pegs pegs)
        {
            for (var peg = 0; peg < 3; peg++)
            {
                var stack = pegs.Stack((Peg)peg);
                stacks[peg] = new int[pegs.Disks];
                stack.CopyTo(stacks[peg], 0);
                heights[peg] = stack.Length;
            }
        }

        bool IsAt(Pegs pegs)
        {
            for (var peg = 0; peg < 3; peg++)
            {
                var own = stacks[peg].AsSpan(0, heights[peg]);
                if (!own.SequenceEqual(pegs.Stack((Peg)peg))) return false;
            }
            return true;
        }

        // Any disk can go on an empty peg.
        int Top(Peg peg)
        {
            var height = heights[(int)peg];
            return height == 0 ? int.MaxValue : stacks[(int)peg][height - 1];
        }

        static HanoiException Damaged(string message) =>
            new HanoiException("damaged", message);
    }

    /// <summary>
    /// A WebSocket that can be waited on for a limited time. Cancelling a receive would
    /// abort the socket, so an unfinished one is kept for the next wait.
    /// </summary>
    sealed class StreamSocket : IDisposable
    {
        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly byte[] buffer = new byte[65536];
        readonly MemoryStream message = new MemoryStream();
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
            await WaitAtMost(receiving, seconds).ConfigureAwait(false);
            cancel.ThrowIfCancellationRequested();
        }

        public static async Task WaitAtMost(Task task, double seconds)
        {
            if (task.IsCompleted) return;
            using var timer = new CancellationTokenSource();
            var milliseconds =
                (int)Math.Clamp(Math.Ceiling(1000 * seconds), 0, int.MaxValue);
            var timeIsUp = Task.Delay(milliseconds, timer.Token);
            await Task.WhenAny(task, timeIsUp).ConfigureAwait(false);
            timer.Cancel();
        }

        /// <summary>
        /// The message that has come, or null after the close.
        /// The next message overwrites it.
        /// </summary>
        public MemoryStream? Take()
        {
            var taken = receiving!.GetAwaiter().GetResult();
            receiving = null;
            return taken;
        }

        public void Dispose() => socket.Dispose();

        async Task<MemoryStream?> Receive(byte[]? request = null)
        {
            message.SetLength(0);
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
    /// The server writes a plain move with fields of a fixed width. This reads what
    /// MsgPack.Read would, many times sooner.
    /// </summary>
    ref struct PlainMove
    {
        static readonly byte[] StepKey =
            Bytes("\u0088\u00a4type\u00a4move\u00a4step\u00cf");
        static readonly byte[] DiskKey = Bytes("\u00a4disk");
        static readonly byte[] FromKey = Bytes("\u00a4from\u00a1");
        static readonly byte[] ToKey = Bytes("\u00a2to\u00a1");
        static readonly byte[] DelayKey = Bytes("\u00a5delay\u00cb");
        static readonly byte[] BeforeKey = Bytes("\u00a6before\u0083\u00a1A\u00dc\0");
        static readonly byte[] AfterKey = Bytes("\u00a5after\u0083\u00a1A\u00dc\0");
        static readonly byte[] BKey = Bytes("\u00a1B\u00dc\0");
        static readonly byte[] CKey = Bytes("\u00a1C\u00dc\0");

        ReadOnlySpan<byte> rest;
        bool fits;

        /// <summary>Returns the move that the bytes begin with, or null.</summary>
        public static Move? Read(ReadOnlySpan<byte> bytes, out int length)
        {
            var reader = new PlainMove { rest = bytes, fits = true };
            var step = reader.Number(StepKey, 8);
            var disk = reader.Number(DiskKey, 1);
            var from = reader.Number(FromKey, 1) - 'A';
            var to = reader.Number(ToKey, 1) - 'A';
            var delayBits = (long)reader.Number(DelayKey, 8);
            var delay = BitConverter.Int64BitsToDouble(delayBits);
            var before = reader.Position(BeforeKey);
            var after = reader.Position(AfterKey);
            length = bytes.Length - reader.rest.Length;
            if (!reader.fits || disk >= 0x80 || from > 2 || to > 2) return null;
            return new Move(step, (int)disk, (Peg)from, (Peg)to, delay, before, after);
        }

        Pegs Position(byte[] key) => new Pegs(Stack(key), Stack(BKey), Stack(CKey));

        int[] Stack(byte[] key)
        {
            var height = (int)Number(key, 1);
            fits &= height <= rest.Length;
            if (!fits || height == 0) return Array.Empty<int>();
            var stack = new int[height];
            var bits = 0;
            for (var level = 0; level < stack.Length; level++)
                bits |= stack[level] = rest[level];
            fits &= bits < 0x80; // a larger byte begins another kind of value
            rest = rest.Slice(height);
            return stack;
        }

        ulong Number(byte[] key, int width)
        {
            fits = fits && rest.Length >= key.Length + width && rest.StartsWith(key);
            if (!fits) return 0;
            var value = rest.Slice(key.Length, width);
            rest = rest.Slice(key.Length + width);
            return width == 1 ? value[0] : BinaryPrimitives.ReadUInt64BigEndian(value);
        }

        static byte[] Bytes(string text) => text.Select(each => (byte)each).ToArray();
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

        /// <summary>Returns a plain move as a Move, and else as Read.</summary>
        public static object? ReadEvent(MemoryStream bytes)
        {
            var start = (int)bytes.Position;
            var rest = bytes.GetBuffer().AsSpan(start, (int)bytes.Length - start);
            var move = PlainMove.Read(rest, out var length);
            if (move == null) return Read(bytes);
            bytes.Position += length;
            return move;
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
