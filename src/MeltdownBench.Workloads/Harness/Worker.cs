using System.Runtime.InteropServices;
using MeltdownBench.Platform;
using MeltdownBench.Workloads.Kernel;

namespace MeltdownBench.Workloads.Harness;

/// <summary>The entry point of every process that a run starts. These arguments are private to the program.</summary>
internal static class Worker
{
    public const string Verb = "--internal-worker";
    public const string RoundRole = "round";

    /// <summary>In the environment, so that a worker's helpers get the same setting.</summary>
    public const string SsbdVariable = "MELTDOWNBENCH_WORKER_SSBD";

    private static readonly Dictionary<string, Action<string[]>> Roles = new()
    {
        [RoundRole] = TimeOneRound,
        [ProcessSwitch.PartnerRole] = ProcessSwitch.RunPartner,
    };

    public static int Run(string role, string[] arguments)
    {
        // Ctrl+C reaches every process on the terminal. The parent decides what it means, and then stops us.
        using var interrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, signal => signal.Cancel = true);
        ExitWithParent();
        try
        {
            if (Environment.GetEnvironmentVariable(SsbdVariable) is { Length: > 0 } ssbd)
            {
                StoreBypassControl.Require(bool.Parse(ssbd));
            }

            Roles[role](arguments);
        }
        catch (Exception error) when (role == RoundRole)
        {
            // Whatever went wrong belongs to this workload alone, and is reported as its reason.
            var cause = error.GetBaseException();
            new WorkerReply.Failed(cause.Message, CannotRunHere: cause is NotSupportedException).Write(Console.OpenStandardOutput());
        }

        return 0;
    }

    // The parent holds our standard input open, so its end means that the parent has gone, however it died.
    private static void ExitWithParent() => new Thread(() =>
    {
        Console.OpenStandardInput().CopyTo(Stream.Null);
        Environment.Exit(1);
    })
    { IsBackground = true }.Start();

    private static void TimeOneRound(string[] arguments)
    {
        var definition = Catalog.Get(arguments[0]);
        using var workload = definition.Create(new WorkloadContext(arguments[1], arguments[2], WorkerCommand.OfThisProgram()));
        RoundTimer.Measure(workload, definition.Slicing).Write(Console.OpenStandardOutput());
    }
}
