using System.Globalization;
using System.IO.Pipes;
using MeltdownBench.Platform;
using MeltdownBench.Workloads.Harness;

namespace MeltdownBench.Workloads.Kernel;

internal sealed class ProcessSwitch : Workload
{
    public const string PartnerRole = "switch-partner";

    private readonly HelperProcess partner;
    private readonly nint outgoing;
    private readonly nint incoming;
    private long token;

    public ProcessSwitch(WorkloadContext context)
    {
        var toPartner = Own(new AnonymousPipeServerStream(PipeDirection.Out, HandleInheritability.Inheritable));
        var fromPartner = Own(new AnonymousPipeServerStream(PipeDirection.In, HandleInheritability.Inheritable));
        int cpu = ThreadPlacement.CurrentCpu();
        partner = Own(new HelperProcess(context.Self, PartnerRole, toPartner.GetClientHandleAsString(), fromPartner.GetClientHandleAsString(), $"{cpu}"));
        toPartner.DisposeLocalCopyOfClientHandle();
        fromPartner.DisposeLocalCopyOfClientHandle();
        outgoing = toPartner.SafePipeHandle.DangerousGetHandle();
        incoming = fromPartner.SafePipeHandle.DangerousGetHandle();
        ThreadPlacement.PinThisThread(cpu);
    }

    public static WorkloadDefinition Definition { get; } =
        new("kernel.process-switch", 1, "A hand-off to another process on the same CPU and back, through pipes",
            "branch-target, kva-shadow, mds", context => new ProcessSwitch(context))
        { InQuick = true };

    public override CpuTime HelperCpuTime => partner.CpuTime;

    public static void RunPartner(string[] arguments)
    {
        nint[] numbers = Array.ConvertAll(arguments, argument => nint.Parse(argument, CultureInfo.InvariantCulture));
        ThreadPlacement.PinThisThread((int)numbers[2]);
        bool open = true;
        while (open)
        {
            open = KernelCalls.ReadNumber(numbers[0], out long received) && KernelCalls.WriteNumber(numbers[1], received + 1);
        }
    }

    public override void Run(long operations)
    {
        for (long done = 0; done < operations; done++)
        {
            if (!KernelCalls.WriteNumber(outgoing, token) || !KernelCalls.ReadNumber(incoming, out token))
            {
                throw new IOException("The partner process stopped answering.");
            }
        }
    }

    public override ResultCheck Check(long operations) => ResultCheck.Exactly("hand-offs that the partner counted", token, operations);
}
