using System.Runtime.InteropServices;
using MeltdownBench.Workloads.Kernel;

namespace MeltdownBench.Workloads.Harness;

/// <summary>The entry point of every process that a run starts. These arguments are private to the program.</summary>
internal static class Worker
{
    public const string Verb = "--internal-worker";
    public const string RoundRole = "round";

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
        Roles[role](arguments);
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
        WorkerReply reply;
        try
        {
            var definition = Catalog.Get(arguments[0]);
            using var workload = definition.Create(new WorkloadContext(arguments[1], arguments[2], WorkerCommand.OfThisProgram()));
            reply = RoundTimer.Measure(workload, definition.Slicing);
        }
        catch (Exception error)
        {
            // Whatever went wrong belongs to this workload alone, and is reported as its reason.
            var cause = error.GetBaseException();
            reply = new WorkerReply.Failed(cause.Message, CannotRunHere: cause is NotSupportedException);
        }

        reply.Write(Console.OpenStandardOutput());
    }
}
