using MeltdownBench.Workloads.Disk;
using MeltdownBench.Workloads.Harness;

namespace MeltdownBench.Workloads.Tests;

public sealed class WorkloadTests : IDisposable
{
    private readonly TempFolder folder = new();

    public static TheoryData<string> Ids => [.. Catalog.All.Select(definition => definition.Id)];

    public void Dispose() => folder.Dispose();

    private Workload Create(string id)
    {
        var definition = Catalog.Get(id);
        if (definition.DiskBytesPerOperation is not null && !File.Exists(folder["disk.dat"]))
        {
            DiskFile.Write(folder["disk.dat"], 4 << 20, CancellationToken.None);
        }

        return definition.Create(new WorkloadContext(folder.Folder("round"), folder["disk.dat"], new WorkerCommand(Rig.Executable, [])));
    }

    // Some workloads pin their thread, which must not be one of the test runner's.
    private static Task OnOwnThread(Action test) => Task.Factory.StartNew(test, TaskCreationOptions.LongRunning);

    [Theory]
    [MemberData(nameof(Ids))]
    public Task The_check_fails_until_the_work_has_been_done(string id) => OnOwnThread(() =>
    {
        using var workload = Create(id);
        Assert.False(workload.Check(3).Passed);
        foreach (int operations in new[] { 1, 2 })
        {
            workload.Prepare();
            workload.Run(operations);
        }

        Assert.True(workload.Check(3).Passed, workload.Check(3).ToString());
    });

    [Fact]
    public void Reading_a_file_that_was_sized_but_never_written_is_a_wrong_result()
    {
        using (var file = File.Create(folder["disk.dat"]))
        {
            file.SetLength(4 << 20);
        }

        using var workload = Create("disk.sequential-read");
        workload.Run(3);
        Assert.False(workload.Check(3).Passed);
    }

    [Fact]
    public void A_round_with_a_wrong_result_gives_no_time()
    {
        using var workload = new Idle();
        Assert.Contains("Wrong result", Assert.IsType<WorkerReply.Failed>(RoundTimer.Measure(workload, Slicing.OneByOne)).Reason);
    }

    private sealed class Idle : Workload
    {
        public override void Run(long operations) => Thread.Yield();

        public override ResultCheck Check(long operations) => ResultCheck.Exactly("things done", 0, operations);
    }
}
