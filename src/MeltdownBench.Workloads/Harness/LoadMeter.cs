using MeltdownBench.Platform;

namespace MeltdownBench.Workloads.Harness;

/// <summary>Measures other programs' load in the moments when no worker runs.</summary>
internal sealed class LoadMeter
{
    private readonly MachineTime? atStart = CpuClock.OfMachine();
    private TimeSpan busy;
    private TimeSpan total;

    public double? BackgroundPercent => total > TimeSpan.Zero ? Math.Clamp(100 * busy / total, 0, 100) : null;

    public double? StealPercent => CpuClock.OfMachine() is { } now && atStart is { } then && now.Total > then.Total
        ? 100 * (now.Stolen - then.Stolen) / (now.Total - then.Total)
        : null;

    public async Task SampleAsync(TimeSpan duration, CancellationToken interrupted)
    {
        var (before, ownBefore) = (CpuClock.OfMachine(), CpuClock.OfThisProcess());
        await Task.Delay(duration, interrupted);
        if (before is { } then && CpuClock.OfMachine() is { } now)
        {
            busy += now.Busy - then.Busy - (CpuClock.OfThisProcess() - ownBefore).Total;
            total += now.Total - then.Total;
        }
    }
}
