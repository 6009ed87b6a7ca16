using MeltdownBench.Platform;
using Microsoft.Win32.SafeHandles;

namespace MeltdownBench.Workloads.Disk;

/// <summary>The built-in reader: each thread has its own handle and one blocking read in flight.</summary>
internal sealed class UnbufferedRead : Workload
{
    private readonly Reader[] readers;
    private readonly ThreadTeam team;
    private long left;

    public UnbufferedRead(string path, int readBytes, int threads, bool random)
    {
        readers = new Reader[threads];
        for (int index = 0; index < threads; index++)
        {
            readers[index] = new Reader(Own(Volume.OpenUnbuffered(path)), Own(new PageBuffer(readBytes)), random);
        }

        team = Own(new ThreadTeam(threads, index => readers[index].ReadWhileAny(ref left)));
    }

    public static WorkloadDefinition Sequential { get; } =
        Define("disk.sequential-read", "A 1 MiB unbuffered read in one stream", "little", 1 << 20, threads: 1, random: false) with { InQuick = true };

    public static WorkloadDefinition Random { get; } =
        Define("disk.random-read", "A 4 KiB unbuffered random read, on 4 threads", "kva-shadow, branch-target, mds", 4096, threads: 4, random: true) with { InQuick = true };

    public override void Run(long operations)
    {
        left = operations;
        team.RunOnce();
    }

    public override ResultCheck Check(long operations) =>
        ResultCheck.Exactly("reads that returned the right blocks", readers.Sum(reader => reader.Correct), operations);

    private static WorkloadDefinition Define(string id, string operation, string sensitiveTo, int readBytes, int threads, bool random) =>
        new(id, 1, operation, sensitiveTo, context => new UnbufferedRead(context.DiskFile, readBytes, threads, random))
        {
            Slicing = Slicing.Whole,
            Threads = threads,
            DiskBytesPerOperation = readBytes,
            Settings = $"built-in reader, threads {threads}, depth 1, {DiskFile.Bytes >> 20} MiB file",
        };

    private sealed class Reader(SafeFileHandle file, PageBuffer buffer, bool random)
    {
        private readonly long places = RandomAccess.GetLength(file) / buffer.Span.Length;

        // Unseeded, so that a cache below the file system cannot learn one round's order from the last.
        private readonly Random order = new();
        private long place;

        public long Correct { get; private set; }

        public void ReadWhileAny(ref long left)
        {
            var data = buffer.Span;
            while (Interlocked.Decrement(ref left) >= 0)
            {
                place = random ? order.NextInt64(places) : (place + 1) % places;
                long offset = place * data.Length;
                Correct += RandomAccess.Read(file, data, offset) == data.Length && DiskFile.Holds(data, offset) ? 1 : 0;
            }
        }
    }
}
