namespace MeltdownBench.Reports.Charts;

/// <summary>Bars from zero, each with its figure at its end.</summary>
internal static class BarChart
{
    public static string Draw(IReadOnlyList<(string Name, double Value)> rows, string axisTitle, Func<double, string> show)
    {
        double most = Math.Max(rows.Max(row => row.Value), 1e-9);
        using var canvas = Canvas.WithRows([.. rows.Select(row => row.Name)], -0.005 * most, 1.2 * most);
        canvas.TickX(0, "0");
        for (int row = 0; row < rows.Count; row++)
        {
            canvas.Bar(-row, rows[row].Value, Canvas.Blue);
            canvas.LabelRightOf(rows[row].Value, -row, show(rows[row].Value));
        }

        return canvas.ToSvg(axisTitle);
    }
}
