using System.Diagnostics;
using System.Runtime.InteropServices;
using MeltdownBench.Core;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Core.Runs;
using MeltdownBench.Platform;

namespace MeltdownBench.Workloads.Harness;

internal sealed record RunRequest(string Label, string Preset, IReadOnlyList<WorkloadDefinition> Workloads, TimeSpan Time, string Directory, TimeSpan RoundLimit);

/// <summary>One run from start to end: the machine's state, the conditions and the rounds, gathered into a document.</summary>
internal sealed class RunSession : IDisposable
{
    private static readonly TimeSpan FirstLoadSample = TimeSpan.FromMilliseconds(500);
    private static readonly TimeSpan LoadSample = TimeSpan.FromMilliseconds(100);
    private static readonly TimeSpan CheckpointEvery = TimeSpan.FromSeconds(8);

    private readonly string id = Guid.NewGuid().ToString("N")[..16];
    private readonly DateTimeOffset startedAt = DateTimeOffset.UtcNow;
    private readonly MachineState machine = Machine.Read();
    private readonly LoadMeter load = new();
    private readonly RunRequest request;
    private readonly string toolVersion;
    private readonly ScratchFolder scratch;
    private readonly Runner runner;

    public RunSession(RunRequest request, string claimsFolder, string toolVersion)
    {
        this.request = request;
        this.toolVersion = toolVersion;
        scratch = new ScratchFolder(request.Directory, claimsFolder);
        runner = new Runner(request.Workloads, new WorkerLauncher(WorkerCommand.OfThisProgram(), request.RoundLimit), scratch);
    }

    /// <summary>What the user should hear before the time is spent.</summary>
    public async Task<IEnumerable<Finding>> LookAroundAsync(CancellationToken interrupted)
    {
        await load.SampleAsync(FirstLoadSample, interrupted);
        return [.. RunFindings.AtStart(Conditions()), .. OtherRuns()];
    }

    /// <summary>Returns normally when interrupted. <paramref name="checkpoint"/> gets a partial run now and then, so that a crash loses little.</summary>
    public async Task MeasureAsync(Stopwatch clock, Action<string> onStep, Action<RunDocument> checkpoint, CancellationToken interrupted)
    {
        var nextCheckpoint = TimeSpan.Zero;
        async Task AfterPassAsync()
        {
            if (clock.Elapsed >= nextCheckpoint && runner.Results.Any(result => result.Rounds.Count > 0))
            {
                nextCheckpoint = clock.Elapsed + CheckpointEvery;
                await load.SampleAsync(LoadSample, interrupted);
                checkpoint(ToDocument(partial: true));
            }
        }

        try
        {
            await runner.RunAsync(clock, request.Time, onStep, AfterPassAsync, interrupted);
        }
        catch (OperationCanceledException) when (interrupted.IsCancellationRequested)
        {
            onStep("interrupted");
        }
    }

    public RunDocument ToDocument(bool partial)
    {
        var run = new RunDocument
        {
            Id = id,
            Label = request.Label,
            StartedAt = startedAt,
            DurationSeconds = (DateTimeOffset.UtcNow - startedAt).TotalSeconds,
            Preset = request.Preset,
            Partial = partial,
            Tool = new ToolFacts(toolVersion, RuntimeInformation.FrameworkDescription),
            Host = machine.Host,
            Evidence = machine.Evidence,
            Conditions = Conditions(),
            Workloads = runner.Results,
        };
        return run with { Findings = [.. RunFindings.For(run), .. OtherRuns(), .. run.DecodeState().Findings] };
    }

    public void Dispose() => scratch.Dispose();

    private RunConditions Conditions() => new()
    {
        UptimeMinutes = (startedAt - machine.Host.BootTime)?.TotalMinutes,
        BackgroundCpuPercent = load.BackgroundPercent,
        StealPercent = load.StealPercent,
        Volume = scratch.Volume.Name,
        FileSystem = scratch.Volume.FileSystem,
    };

    private IEnumerable<Finding> OtherRuns() => scratch.OtherRuns == 0 ? [] :
    [
        Finding.Warning("concurrent-run", "Another run was going when this one began.", "Two runs slow each other.", "Repeat them one after the other."),
    ];
}
