using System.ComponentModel;
using System.Text;
using CliWrap;

namespace MeltdownBench.Workloads.Harness;

/// <summary>Runs one round in a fresh process. A crash or a hang comes back as that workload's failure.</summary>
internal sealed class WorkerLauncher(WorkerCommand command, TimeSpan timeLimit)
{
    public async Task<WorkerReply> RunAsync(string workloadId, ScratchFolder scratch, CancellationToken interrupted)
    {
        using var output = new MemoryStream();
        var errors = new StringBuilder();
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(interrupted);
        stop.CancelAfter(timeLimit);
        try
        {
            var result = await Cli.Wrap(command.Executable)
                .WithArguments([.. command.Arguments, Worker.Verb, Worker.RoundRole, workloadId, scratch.NewRoundFolder(), scratch.DiskFile])
                .WithEnvironmentVariables(WorkerCommand.Environment)
                .WithStandardInputPipe(PipeSource.Create((_, exited) => Task.Delay(Timeout.Infinite, exited)))
                .WithStandardOutputPipe(PipeTarget.ToStream(output))
                .WithStandardErrorPipe(PipeTarget.ToStringBuilder(errors))
                .WithValidation(CommandResultValidation.None)
                .ExecuteAsync(stop.Token);
            if (result.ExitCode == 0 && output.Length > 0)
            {
                output.Position = 0;
                return WorkerReply.Read(output);
            }

            // Ctrl+C can kill a worker that is still starting, a moment before we hear of it ourselves.
            await Task.Delay(TimeSpan.FromMilliseconds(200), interrupted);
            return new WorkerReply.Failed($"Its process ended with exit code {result.ExitCode}. {errors.ToString().Trim().Split('\n')[0]}".Trim());
        }
        catch (OperationCanceledException) when (!interrupted.IsCancellationRequested)
        {
            return new WorkerReply.Failed($"A round did not end within {timeLimit.TotalSeconds:0.#} s and was stopped. --round-limit allows longer.");
        }
        catch (Exception error) when (error is Win32Exception or IOException or UnauthorizedAccessException)
        {
            return new WorkerReply.Failed($"Its process could not be run: {error.GetBaseException().Message}");
        }
    }
}
