using System.ComponentModel;
using System.Diagnostics;

namespace MeltdownBench.Workloads.Harness;

/// <summary>Runs one round in a fresh process. A crash or a hang comes back as that workload's failure.</summary>
internal sealed class WorkerLauncher(WorkerCommand command, TimeSpan timeLimit, bool? ssbd = null)
{
    public WorkerReply Run(string workloadId, ScratchFolder scratch, CancellationToken interrupted)
    {
        try
        {
            var start = command.StartInfo(Worker.RoundRole, workloadId, scratch.NewRoundFolder(), scratch.DiskFile);
            start.RedirectStandardError = true;
            start.Environment[Worker.SsbdVariable] = ssbd?.ToString();
            using var worker = Process.Start(start)!;
            return Await(worker, interrupted);
        }
        catch (Exception error) when (error is Win32Exception or IOException or UnauthorizedAccessException)
        {
            return new WorkerReply.Failed($"Its process could not be run: {error.Message}");
        }
    }

    private WorkerReply Await(Process worker, CancellationToken interrupted)
    {
        using var output = new MemoryStream();
        var errors = worker.StandardError.ReadToEndAsync(CancellationToken.None);
        var reply = worker.StandardOutput.BaseStream.CopyToAsync(output, CancellationToken.None);
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(interrupted);
        stop.CancelAfter(timeLimit);
        using (stop.Token.Register(() => worker.Kill(entireProcessTree: true)))
        {
            worker.WaitForExit();
        }

        // A helper that the worker started may hold the pipes for a moment longer.
        bool drained = Task.WaitAll([reply, errors], TimeSpan.FromSeconds(10));
        if (drained && worker.ExitCode == 0 && output.Length > 0 && !interrupted.IsCancellationRequested)
        {
            output.Position = 0;
            return WorkerReply.Read(output);
        }

        bool timedOut = stop.IsCancellationRequested;

        // Ctrl+C can kill a worker that is still starting, a moment before we hear of it ourselves.
        interrupted.Sleep(TimeSpan.FromMilliseconds(200));
        return new WorkerReply.Failed(timedOut
            ? $"A round did not end within {timeLimit.TotalSeconds:0.##} s and was stopped. --round-limit allows longer."
            : $"Its process ended with exit code {worker.ExitCode}. {(drained ? errors.Result.Trim().Split('\n')[0] : "")}".Trim());
    }
}
