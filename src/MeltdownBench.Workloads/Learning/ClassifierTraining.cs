using Microsoft.ML;
using Microsoft.ML.Data;

namespace MeltdownBench.Workloads.Learning;

/// <summary>Trains a classifier on the examples, and checks that it learnt them.</summary>
internal abstract class ClassifierTraining : Workload
{
    private readonly Example[] examples;
    private readonly IDataView data;
    private ITransformer? model;

    protected ClassifierTraining(int rows)
    {
        examples = Examples.Generate(rows);
        data = Ml.Data.LoadFromEnumerable(examples);
    }

    protected MLContext Ml { get; } = new(WorkloadContext.Seed);

    public override void Run(long operations)
    {
        for (long done = 0; done < operations; done++)
        {
            model = Train(data);
        }
    }

    public override ResultCheck Check(long operations) => ResultCheck.AtLeast("accuracy", model is null ? 0 : Accuracy(model), 0.85);

    protected abstract ITransformer Train(IDataView data);

    private double Accuracy(ITransformer trained) => trained.Transform(data).GetColumn<bool>("PredictedLabel")
        .Zip(examples, (predicted, example) => predicted == example.Label ? 1.0 : 0.0).Average();
}
