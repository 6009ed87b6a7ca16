using MeltdownBench.Core.Exposure;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Parsers.Kernel;

namespace MeltdownBench.Platform.Windows;

/// <summary>The whole adapter from TraceEvent to our analysis. It copies fields, since event objects are reused.</summary>
internal static class KernelEvents
{
    /// <summary>False for the lists of processes and threads, which come before and after the events that are counted.</summary>
    public static bool IsCounted(TraceEvent data) => data is not (ProcessTraceData or ThreadTraceData);

    public static void Connect(TraceEventDispatcher source, TraceAnalysis analysis, Func<TraceEvent, double> seconds)
    {
        static bool IsStart(TraceEvent data) => data.Opcode == TraceEventOpcode.Start;
        void OnProcess(ProcessTraceData data) => analysis.Process(data.ProcessID, data.KernelImageFileName, seconds(data), IsStart(data));
        void OnThread(ThreadTraceData data) => analysis.Thread(data.ThreadID, data.ProcessID, seconds(data), IsStart(data));

        source.Kernel.ProcessStartGroup += OnProcess;
        source.Kernel.ThreadStartGroup += OnThread;
        source.Kernel.PerfInfoSample += data => analysis.Sample(data.ThreadID, seconds(data), (long)data.InstructionPointer < 0, data.NonProcess);
        source.Kernel.ThreadCSwitch += data => analysis.Switch(data.ProcessorNumber, data.NewThreadID, seconds(data));
        source.Kernel.PerfInfoSysClEnter += data => analysis.SystemCall(data.ProcessorNumber, seconds(data));
    }
}
