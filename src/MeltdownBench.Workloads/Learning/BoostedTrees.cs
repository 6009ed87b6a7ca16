using Microsoft.ML;
using Microsoft.ML.Trainers.FastTree;

namespace MeltdownBench.Workloads.Learning;

internal sealed class BoostedTrees(int threads) : ClassifierTraining(rows: 2000)
{
    public static WorkloadDefinition Definition { get; } =
        new("ml.boosted-trees", 1, "Train 10 ML.NET FastTree trees on 2,000 rows, on one thread", "ssbd, branch-target", _ => new BoostedTrees(1))
        { InQuick = true, Slicing = Slicing.OneByOne };

    protected override ITransformer Train(IDataView data) => Ml.BinaryClassification.Trainers
        .FastTree(new FastTreeBinaryTrainer.Options { NumberOfTrees = 10, NumberOfLeaves = 16, NumberOfThreads = threads })
        .Fit(data);
}
