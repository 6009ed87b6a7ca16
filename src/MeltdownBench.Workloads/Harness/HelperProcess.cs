using System.Diagnostics;
using MeltdownBench.Platform;

namespace MeltdownBench.Workloads.Harness;

/// <summary>A second process that a workload needs for as long as it lives. It ends when the worker does.</summary>
internal sealed class HelperProcess(WorkerCommand self, string role, params string[] arguments) : IDisposable
{
    private readonly Process process = Process.Start(self.StartInfo(role, arguments))!;

    public CpuTime CpuTime => new(process.UserProcessorTime, process.PrivilegedProcessorTime);

    public bool IsRunning => !process.HasExited;

    public void Dispose()
    {
        process.Kill();
        process.WaitForExit();
        process.Dispose();
    }
}
