using MeltdownBench.Platform;

namespace MeltdownBench.Workloads.Kernel;

internal sealed unsafe class TlbRefill : Workload
{
    private const int CacheLine = 64;

    private readonly nint signal;
    private readonly Line* first;
    private readonly int pages;
    private long visited;

    public TlbRefill(int workingSetBytes)
    {
        signal = Own(new ManualResetEvent(false)).SafeWaitHandle.DangerousGetHandle();
        byte* memory = Own(new PageBuffer(workingSetBytes)).Start;
        int pageBytes = Environment.SystemPageSize;
        pages = workingSetBytes / pageBytes;

        // A shuffled chain defeats the prefetcher, and a different line in each page spreads it over the cache's sets.
        int[] order = [.. Enumerable.Range(0, pages)];
        new Random(WorkloadContext.Seed).Shuffle(order);
        foreach (int page in order)
        {
            var line = (Line*)(memory + ((long)page * pageBytes) + (page * CacheLine % pageBytes));
            line->Next = first;
            first = line;
        }
    }

    public static WorkloadDefinition Definition { get; } =
        new("kernel.tlb-refill", 1, "Touch one line in each page of 1 MiB, then one kernel call", "kva-shadow, most without PCID", _ => new TlbRefill(1 << 20))
        { InQuick = true };

    public override void Run(long operations)
    {
        for (long done = 0; done < operations; done++)
        {
            long count = 0;
            for (Line* line = first; line != null; line = line->Next)
            {
                count++;
            }

            visited += KernelCalls.Enter(signal) ? count : 0;
        }
    }

    public override ResultCheck Check(long operations) => ResultCheck.Exactly("pages visited", visited, operations * pages);

    private struct Line
    {
        public Line* Next;
    }
}
