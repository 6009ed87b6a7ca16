namespace MeltdownBench.Workloads.Kernel;

/// <summary>A working set with one link in each page, so that walking it needs a TLB entry for every one.</summary>
internal sealed unsafe class PageChain : IDisposable
{
    private const int CacheLine = 64;

    private readonly PageBuffer memory;
    private readonly Link* first;

    public PageChain(int bytes)
    {
        memory = new PageBuffer(bytes);
        int pageBytes = Environment.SystemPageSize;
        Pages = bytes / pageBytes;

        // A shuffled chain defeats the prefetcher, and a different line in each page spreads it over the cache's sets.
        int[] order = [.. Enumerable.Range(0, Pages)];
        new Random(WorkloadContext.Seed).Shuffle(order);
        foreach (int page in order)
        {
            var link = (Link*)(memory.Start + ((long)page * pageBytes) + (page * CacheLine % pageBytes));
            link->Next = first;
            first = link;
        }
    }

    public int Pages { get; }

    /// <summary>Returns the number of pages visited.</summary>
    public long Walk()
    {
        long count = 0;
        for (Link* link = first; link != null; link = link->Next)
        {
            count++;
        }

        return count;
    }

    public void Dispose() => memory.Dispose();

    private struct Link
    {
        public Link* Next;
    }
}
