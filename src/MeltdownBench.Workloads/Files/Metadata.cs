namespace MeltdownBench.Workloads.Files;

internal sealed class Metadata(string folder) : Workload
{
    private readonly string path = Path.Combine(folder, "entry");
    private long seen;

    public static WorkloadDefinition Definition { get; } =
        new("file.metadata", 1, "Create, stat and delete a file", "kva-shadow, branch-target", context => new Metadata(context.Folder)) { InQuick = true };

    public override void Run(long operations)
    {
        for (long done = 0; done < operations; done++)
        {
            // CreateNew fails if the last delete did nothing.
            File.OpenHandle(path, FileMode.CreateNew, FileAccess.Write).Dispose();
            seen += File.Exists(path) ? 1 : 0;
            File.Delete(path);
        }
    }

    public override ResultCheck Check(long operations) => ResultCheck.Exactly("files found after creating them", seen, operations);
}
