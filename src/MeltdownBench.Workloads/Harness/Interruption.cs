namespace MeltdownBench.Workloads.Harness;

internal static class Interruption
{
    public static void Sleep(this CancellationToken interrupted, TimeSpan duration)
    {
        interrupted.WaitHandle.WaitOne(duration);
        interrupted.ThrowIfCancellationRequested();
    }
}
