using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;

namespace MeltdownBench.Formats.State;

/// <summary>ConvertTo-Json output: one object, an array, or several in a row, after any console text.</summary>
internal static partial class JsonStateReader
{
    public static StateReading? TryRead(string path, string text)
    {
        if (Start().Match(text) is not { Success: true } start)
        {
            return null;
        }

        var records = new NestedRecords();
        var options = new JsonReaderOptions
        {
            AllowTrailingCommas = true,
            AllowMultipleValues = true,
            CommentHandling = JsonCommentHandling.Skip,
            MaxDepth = InputFile.MostDepth + 1,
        };
        // Not the final block, so that a cut-off number is never taken for a whole one.
        var reader = new Utf8JsonReader(Encoding.UTF8.GetBytes(text, start.Index, text.Length - start.Index), isFinalBlock: false, new JsonReaderState(options));
        int depth = 0;
        try
        {
            for (string? key = null; reader.Read(); key = reader.TokenType == JsonTokenType.PropertyName ? reader.GetString() : null)
            {
                depth += reader.TokenType switch { JsonTokenType.StartObject or JsonTokenType.StartArray => 1, JsonTokenType.EndObject or JsonTokenType.EndArray => -1, _ => 0 };
                InputFile.RequireDepth(path, depth);
                Take(ref reader, key, records);
            }
        }
        catch (Exception error) when (error is JsonException or InvalidOperationException)
        {
            // Text after the JSON is only a prompt. Inside it, the lines may still be readable one by one.
            if (depth > 0 && TextStateReader.Read(text) is { Records.Count: > 0 } byLines)
            {
                return byLines with { Incomplete = true };
            }
        }

        return records.Finish() is { Count: > 0 } found ? new StateReading(found, Incomplete: depth > 0) : null;
    }

    private static void Take(ref Utf8JsonReader reader, string? key, NestedRecords records)
    {
        switch (reader.TokenType)
        {
            case JsonTokenType.StartObject:
                records.Open(key);
                break;
            case JsonTokenType.EndObject:
                records.Close();
                break;
            case JsonTokenType.String when key is not null:
                records.Current.Add(key, reader.GetString());
                break;
            case JsonTokenType.Number or JsonTokenType.True or JsonTokenType.False or JsonTokenType.Null when key is not null:
                records.Current.Add(key, reader.TokenType == JsonTokenType.Null ? null : Encoding.UTF8.GetString(reader.ValueSpan));
                break;
        }
    }

    [GeneratedRegex(@"^[ \t]*(\{|\[\s*[\[{])", RegexOptions.Multiline | RegexOptions.NonBacktracking)]
    private static partial Regex Start();
}
