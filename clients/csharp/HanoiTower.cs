// Put this and HanoiClient.cs under Assets, add it to an object, and fill in the pegs and disks.
using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace HanoiStream
{
    public class HanoiTower : MonoBehaviour
    {
        public string url = "ws://127.0.0.1:8765/live/main";
        [Tooltip("Where the lowest disk lies on A, B and C")] public Transform[] pegs = new Transform[3];
        [Tooltip("The largest first")] public Transform[] disks = Array.Empty<Transform>();
        public float diskHeight = 0.2f;
        public float secondsAMove = 0.4f;

        /// <summary>Raised on the main thread as each move begins.</summary>
        public event Action<Move> Moved;

        const int MostWaiting = 256;
        BlockingCollection<HanoiEvent> inbox;
        CancellationTokenSource stop;
        Move flying;
        float progress;

        void OnEnable()
        {
            // Only the main thread may touch transforms. The bound makes a fast stream wait for it.
            var queue = inbox = new BlockingCollection<HanoiEvent>(MostWaiting);
            var cancel = (stop = new CancellationTokenSource()).Token;
            flying = null;
            Task.Run(async () =>
            {
                try
                {
                    await foreach (var next in HanoiClient.Events(url, cancel: cancel)) queue.Add(next, cancel);
                }
                catch (OperationCanceledException) { }
                catch (Exception error) { Debug.LogException(error); }
            });
        }

        void OnDisable() => stop.Cancel();

        void Update()
        {
            // With more moves waiting, fly faster; far behind, do not fly at all.
            progress += Time.deltaTime * (1 + inbox.Count) / secondsAMove;
            if (flying != null && progress >= 1) Place(flying.After);
            for (var taken = 0; flying == null && taken < MostWaiting && inbox.TryTake(out var next); taken++)
            {
                if (next is Hello hello) Begin(hello);
                if (!enabled) return;
                if (next is not Move move) continue;
                Moved?.Invoke(move);
                if (inbox.Count > 16) Place(move.After);
                else (flying, progress) = (move, 0);
            }
            if (flying != null) Fly(flying);
        }

        void Begin(Hello hello)
        {
            enabled = hello.Pegs.Disks == disks.Length;
            if (enabled) Place(hello.Pegs);
            else Debug.LogError($"The stream has {hello.Pegs.Disks} disks, and {disks.Length} are assigned.");
        }

        void Place(Pegs position)
        {
            flying = null;
            foreach (var peg in new[] { Peg.A, Peg.B, Peg.C })
                for (var level = 0; level < position[peg].Count; level++)
                    disks[disks.Length - position[peg][level]].position = Spot(peg, level);
        }

        void Fly(Move move)
        {
            var above = disks.Length + 1;
            Vector3[] path =
            {
                Spot(move.From, move.Before[move.From].Count - 1), Spot(move.From, above),
                Spot(move.To, above), Spot(move.To, move.Before[move.To].Count),
            };
            var leg = Math.Min(2, (int)(progress * 3));
            disks[move.Index].position = Vector3.Lerp(path[leg], path[leg + 1], progress * 3 - leg);
        }

        Vector3 Spot(Peg peg, int level) => pegs[(int)peg].position + Vector3.up * (level * diskHeight);
    }
}
