using System.Text.RegularExpressions;
using System.Xml;

namespace MeltdownBench.Formats.State;

/// <summary>Export-Clixml output, and the similar one of ConvertTo-Xml.</summary>
internal static partial class XmlStateReader
{
    public static StateReading? TryRead(string path, string text)
    {
        if (Root().Match(text) is not { Success: true } root)
        {
            return null;
        }

        var records = new NestedRecords();
        var settings = new XmlReaderSettings { DtdProcessing = DtdProcessing.Prohibit, ConformanceLevel = ConformanceLevel.Fragment };
        using var reader = XmlReader.Create(new StringReader(text[root.Index..]), settings);
        string? name = null;
        string value = "";
        bool whole = false;
        try
        {
            while (reader.Read())
            {
                InputFile.RequireDepth(path, reader.Depth);
                bool isObject = reader.LocalName is "Obj" or "Object";
                if (reader.NodeType == XmlNodeType.Element)
                {
                    (name, value, whole) = (reader.GetAttribute("N") ?? reader.GetAttribute("Name"), "", false);
                    if (isObject)
                    {
                        records.Open(name);
                    }
                }
                else if (reader.NodeType is XmlNodeType.Text or XmlNodeType.CDATA)
                {
                    value += reader.Value;
                }

                // A value counts only once its element has ended, so a cut-off one stays unknown.
                if (reader.NodeType == XmlNodeType.EndElement || reader.IsEmptyElement)
                {
                    if (isObject)
                    {
                        records.Close();
                    }
                    else if (name is not null)
                    {
                        records.Current.Add(XmlConvert.DecodeName(name), XmlConvert.DecodeName(value));
                    }

                    (name, whole) = (null, reader.Depth == 0);
                }
            }
        }
        catch (XmlException)
        {
            return new StateReading(records.Finish(), Incomplete: !whole);
        }

        return new StateReading(records.Finish());
    }

    [GeneratedRegex(@"<(\w+:)?(Objs|Objects)[\s>]", RegexOptions.NonBacktracking)]
    private static partial Regex Root();
}
