// For Unity 2021.2 or newer. Add it to an object, and fill in the pegs and disks. It
// shows what the class sees, so it also goes back with the presenter.
//
// The tower keeps its own pace: each move is flown, in secondsAMove. A background task
// reads a few moves ahead and then waits, so a stream of any length takes the same
// memory. If the server hangs up on a long pause, HanoiClient resumes the stream.
using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace HanoiStream
{
    public class HanoiTower : MonoBehaviour
    {
        [Tooltip("Read each time the component is enabled")]
        public string url = "ws://127.0.0.1:8765/live/main";
        [Tooltip("Where the lowest disk lies on A, B and C")]
        public Transform[] pegs = new Transform[3];
        [Tooltip("The largest first")]
        public Transform[] disks = Array.Empty<Transform>();
        public float diskHeight = 0.2f;
        public float secondsAMove = 0.4f;
        [Tooltip("While this is set, only Step begins a move")]
        public bool paused;

        /// <summary>Raised on the main thread as each move begins.</summary>
        public event Action<Move> Moved;

        const int MostWaiting = 256;
        BlockingCollection<Shown> inbox;
        CancellationTokenSource stop;
        bool greeted;
        int stepsAsked;
        Move flying;
        float secondsFlown;

        /// <summary>Flies one move after another.</summary>
        public void Play()
        {
            paused = false;
            stepsAsked = 0;
        }

        /// <summary>Begins no more moves. A disk in the air still lands.</summary>
        public void Pause()
        {
            paused = true;
            stepsAsked = 0;
        }

        /// <summary>Flies one more move, and then stays paused.</summary>
        public void Step()
        {
            paused = true;
            stepsAsked++;
        }

        void OnEnable()
        {
            inbox = new BlockingCollection<Shown>(MostWaiting);
            stop = new CancellationTokenSource();
            greeted = false;
            flying = null;
            _ = Read(url, inbox, stop.Token);
        }

        void OnDisable()
        {
            stop.Cancel();
            stepsAsked = 0;
        }

        // Only the main thread may touch transforms, so this only fills the inbox.
        static Task Read(
            string url, BlockingCollection<Shown> inbox, CancellationToken cancel)
        {
            return Task.Run(async () =>
            {
                try
                {
                    await foreach (var next in HanoiClient.Shown(url, cancel: cancel))
                        inbox.Add(next, cancel);
                }
                catch (OperationCanceledException)
                {
                    // The component was disabled.
                }
                catch (Exception error)
                {
                    Debug.LogException(error);
                }
            });
        }

        void Update()
        {
            if (flying != null) Fly();
            if (flying == null) TakeNext();
        }

        void TakeNext()
        {
            // A paused tower still shows the position that it starts from.
            var mayMove = !paused || stepsAsked > 0;
            if (greeted && !mayMove) return;
            if (!inbox.TryTake(out var next)) return;
            if (next.Move == null) Jump(next.Pegs);
            else TakeOff(next.Move);
        }

        void Jump(Pegs position)
        {
            // A step past the first position is used up, even if it is a jump.
            if (greeted && stepsAsked > 0) stepsAsked--;
            greeted = true;
            var count = position.Disks;
            if (count == disks.Length)
            {
                Place(position);
                return;
            }
            enabled = false;
            Debug.LogError(
                $"The stream has {count} disks, and {disks.Length} are assigned.");
        }

        void TakeOff(Move move)
        {
            if (stepsAsked > 0) stepsAsked--;
            flying = move;
            secondsFlown = 0;
            Moved?.Invoke(move);
        }

        // Up, across and down, each in a third of the time.
        void Fly()
        {
            secondsFlown += Time.deltaTime;
            if (secondsFlown >= secondsAMove)
            {
                Land();
                return;
            }
            var above = disks.Length + 1;
            Vector3[] path =
            {
                Spot(flying.From, flying.Before[flying.From].Count - 1),
                Spot(flying.From, above),
                Spot(flying.To, above),
                Spot(flying.To, flying.Before[flying.To].Count),
            };
            var legsFlown = 3 * secondsFlown / secondsAMove;
            var leg = Math.Min(2, (int)legsFlown);
            var position = Vector3.Lerp(path[leg], path[leg + 1], legsFlown - leg);
            disks[flying.Index].position = position;
        }

        void Land()
        {
            Place(flying.After);
            flying = null;
        }

        void Place(Pegs position)
        {
            foreach (var peg in new[] { Peg.A, Peg.B, Peg.C })
            {
                var stack = position[peg];
                for (var level = 0; level < stack.Count; level++)
                    disks[disks.Length - stack[level]].position = Spot(peg, level);
            }
        }

        Vector3 Spot(Peg peg, int level) =>
            pegs[(int)peg].position + Vector3.up * (level * diskHeight);
    }
}
