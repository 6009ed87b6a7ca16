using System.Diagnostics;
using MeltdownBench.Core.Runs;
using MeltdownBench.Platform;
using MeltdownBench.Workloads.Disk;
using MeltdownBench.Workloads.Harness;

namespace MeltdownBench.Workloads.Tests;

public sealed class RunnerTests : IDisposable
{
    private readonly TempFolder folder = new();

    public void Dispose() => folder.Dispose();

    [SkippableTheory]
    [InlineData("exec sleep 600", "did not end within")]
    [InlineData("echo out of memory >&2; kill -9 $$", "exit code 137. out of memory")]
    public void A_worker_that_hangs_or_dies_fails_its_own_workload_only(string fault, string reason)
    {
        Rig.LinuxOnly();
        var standIn = new WorkerCommand("/bin/sh", ["-c", $"if [ $3 = kernel.call ]; then {fault}; fi; exec \"$0\" \"$@\"", Rig.Executable]);
        using var scratch = new ScratchFolder(folder.Path, folder.Path);
        var runner = new Runner([Catalog.Get("kernel.call"), Catalog.Get("control.arithmetic")], [new WorkerLauncher(standIn, TimeSpan.FromSeconds(8))], scratch);

        runner.Run(Stopwatch.StartNew(), TimeSpan.FromSeconds(1), _ => { }, () => { }, CancellationToken.None);

        Assert.Equal([WorkloadStatus.Failed, WorkloadStatus.Measured], runner.ResultsOf(0).Select(result => result.Status));
        Assert.Contains(reason, runner.ResultsOf(0)[0].Reason);
        Assert.Null(runner.ResultsOf(0)[0].NanosecondsPerOperation);
    }

    [Fact]
    public void The_disk_file_is_not_written_to_memory_or_to_a_nearly_full_disk()
    {
        Assert.Contains("memory", DiskFile.WhyNotOn(new Volume("/tmp", "tmpfs", long.MaxValue)));
        Assert.Contains("300 MiB free", DiskFile.WhyNotOn(new Volume("D:\\", "NTFS", 300 << 20)));
        Assert.Null(DiskFile.WhyNotOn(new Volume("D:\\", "NTFS", 1 << 30)));
    }

    [Fact]
    public void A_live_runs_scratch_folder_is_left_alone_and_a_forged_claim_deletes_nothing()
    {
        string precious = folder.Folder("precious");
        folder.Write("meltdownbench-scratch-forged.claim", precious);
        using var first = new ScratchFolder(folder.Path, folder.Path);
        using var second = new ScratchFolder(folder.Path, folder.Path);
        Assert.Equal((0, 1), (first.OtherRuns, second.OtherRuns));
        Assert.True(Directory.Exists(first.Path) && Directory.Exists(precious));
    }
}
