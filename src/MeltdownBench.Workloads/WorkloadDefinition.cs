namespace MeltdownBench.Workloads;

/// <summary>A row of the catalog. Change the work, and raise <paramref name="Version"/>.</summary>
internal sealed record WorkloadDefinition(string Id, int Version, string Operation, string SensitiveTo, Func<WorkloadContext, Workload> Create)
{
    public bool InQuick { get; init; }
    public Slicing Slicing { get; init; } = Slicing.Short;

    /// <summary>The most threads that it keeps busy at once.</summary>
    public int Threads { get; init; } = 1;

    /// <summary>Parameters that make two results incomparable when they differ.</summary>
    public string? Settings { get; init; }

    /// <summary>Set for reads of the scratch folder's disk file.</summary>
    public long? DiskBytesPerOperation { get; init; }
}

/// <summary>How a round is cut up. A slice is at least one operation, and a round ends early once its time is used.</summary>
internal sealed record Slicing(TimeSpan Slice, TimeSpan Round)
{
    public static Slicing Short { get; } = new(TimeSpan.FromMilliseconds(1), TimeSpan.FromMilliseconds(80));

    /// <summary>Throughput includes the stalls, so it is timed in one piece.</summary>
    public static Slicing Whole { get; } = new(TimeSpan.FromMilliseconds(120), TimeSpan.Zero);

    /// <summary>Operations of some milliseconds each, whose process is slow to start.</summary>
    public static Slicing OneByOne { get; } = new(TimeSpan.Zero, TimeSpan.FromMilliseconds(200));
}

/// <summary>What a worker is given. <paramref name="Folder"/> is its own and starts empty.</summary>
internal sealed record WorkloadContext(string Folder, string DiskFile, WorkerCommand Self)
{
    /// <summary>Generated data is the same in every run.</summary>
    public const int Seed = 20180103;
}
