using Microsoft.ML;
using Microsoft.ML.Data;

namespace MeltdownBench.Workloads.Learning;

/// <summary>Trains an ML.NET model on examples with a known structure, and checks that the last model found it.</summary>
internal abstract class Training : Workload
{
    private readonly IDataView data;
    private ITransformer? model;

    protected Training(Example[] rows) => data = Ml.Data.LoadFromEnumerable(Rows = rows);

    public Example[] Rows { get; }

    protected MLContext Ml { get; } = new(WorkloadContext.Seed);

    public override void Run(long operations)
    {
        for (long done = 0; done < operations; done++)
        {
            model = Train(data);
        }
    }

    public override ResultCheck Check(long operations) => model is null ? ResultCheck.Exactly("models", 0, 1) : Judge(model.Transform(data));

    protected abstract ITransformer Train(IDataView data);

    /// <summary>By default, as a classifier.</summary>
    protected virtual ResultCheck Judge(IDataView scored) => ResultCheck.AtLeast(
        "accuracy", scored.GetColumn<bool>("PredictedLabel").Zip(Rows, (predicted, row) => predicted == row.Label ? 1.0 : 0.0).Average(), 0.85);
}
