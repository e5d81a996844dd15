// A stand-in for the little of UnityEngine that HanoiTower uses.
using System;

namespace UnityEngine
{
    public class MonoBehaviour
    {
        public bool enabled = true;
    }

    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    public static class Time
    {
        // A power of two, so that sums of it are exact.
        public static float deltaTime => 1f / 64;
    }

    public static class Debug
    {
        public static void LogError(object message) => Console.Error.WriteLine(message);
        public static void LogException(Exception error) => LogError(error);
    }

    public class Transform
    {
        readonly int thread = Environment.CurrentManagedThreadId;
        Vector3 place;

        public Vector3 position
        {
            get => place;
            set
            {
                if (thread != Environment.CurrentManagedThreadId)
                    throw new Exception("not the main thread");
                place = value;
            }
        }
    }

    public struct Vector3
    {
        public float x, y;

        public static Vector3 up => new() { y = 1 };

        public static Vector3 operator +(Vector3 a, Vector3 b) =>
            new() { x = a.x + b.x, y = a.y + b.y };

        public static Vector3 operator *(Vector3 a, float k) =>
            new() { x = a.x * k, y = a.y * k };

        public static Vector3 Lerp(Vector3 a, Vector3 b, float t) =>
            a * (1 - t) + b * t;
    }
}
