using System.Diagnostics;
using MeltdownBench.Platform;

namespace MeltdownBench.Workloads.Harness;

/// <summary>A second process that a workload needs for as long as it lives. It ends when the worker does.</summary>
internal sealed class HelperProcess : IDisposable
{
    private readonly Process process;

    public HelperProcess(WorkerCommand self, string role, params string[] arguments)
    {
        // Its output is redirected so that it does not hold the worker's reply pipe open.
        process = Process.Start(new ProcessStartInfo(self.Executable, [.. self.Arguments, Worker.Verb, role, .. arguments])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        })!;
    }

    public CpuTime CpuTime => new(process.UserProcessorTime, process.PrivilegedProcessorTime);

    public void Dispose()
    {
        process.Kill();
        process.WaitForExit();
        process.Dispose();
    }
}
