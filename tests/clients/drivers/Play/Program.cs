// Plays with HanoiGame. See `Player` in ../../programs.py.
//
// Each line of input is a JSON list of calls, and is answered with one line.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using System.Threading.Tasks;
using HanoiStream;
using Outcome = System.Collections.Generic.Dictionary<string, object>;

var camelCase = new JsonSerializerOptions(JsonSerializerDefaults.Web);
HanoiGame game = null;

while (Console.ReadLine() is string line)
{
    var calls = JsonSerializer.Deserialize<string[]>(line);
    var outcomes = await Task.WhenAll(calls.Select(Begin));
    Console.WriteLine(JsonSerializer.Serialize(outcomes));
}

async Task<Outcome> Begin(string call)
{
    var words = call.Split(' ', 4);
    if (words[0] == "hinted") game.CountHint();
    if (words[0] == "refused") game.CountRefused();
    try
    {
        return words[0] switch
        {
            "create" => await Create(words[1], words[2], words[3]),
            "move" => After(await game.Move(ToPeg(words[1]), ToPeg(words[2]))),
            "undo" => After(await game.Undo()),
            "end" => After(await game.End()),
            "close" => Close(),
            "watch" => await Watch(words[1]),
            _ => Present(),
        };
    }
    catch (HanoiException error)
    {
        return Failure(error);
    }
    catch (OperationCanceledException)
    {
        return new Outcome { ["error"] = "Cancelled" };
    }
}

async Task<Outcome> Create(string url, string name, string json)
{
    game?.Dispose();
    var options = JsonSerializer.Deserialize<GameOptions>(json, camelCase);
    game = await HanoiGame.Create(url, name, options);
    return new Outcome(Present()) { ["key"] = game.Key };
}

Outcome Close()
{
    game.Dispose();
    return Present();
}

async Task<Outcome> Watch(string url)
{
    var undos = new List<string>();
    var outcome = new Outcome { ["undos"] = undos };
    await foreach (var next in HanoiClient.Events(url))
    {
        if (next is Move { IsUndo: true }) undos.Add($"{next.Step}");
        if (next is not Hello hello) continue;
        outcome["game"] = hello.IsGame;
        outcome["total"] = hello.Total?.ToString();
    }
    return outcome;
}

Outcome Failure(HanoiException error)
{
    var outcome = new Outcome();
    if (error is GameException refusal) outcome = Position(refusal.Step, refusal.Pegs);
    // The classes are reported under the names that they have in JavaScript.
    var name = error.GetType().Name.Replace("Exception", "");
    outcome["error"] = name.Replace("Hanoi", "Stream");
    outcome["code"] = error.Code;
    outcome["message"] = error.Message;
    return outcome;
}

Outcome Present() => State(game.Step, game.Pegs, game.Remaining);

Outcome After(GameState state) => State(state.Step, state.Pegs, state.Remaining);

Outcome State(ulong step, Pegs pegs, ulong remaining) =>
    new Outcome(Position(step, pegs)) { ["remaining"] = $"{remaining}" };

Outcome Position(ulong step, Pegs pegs) => new Outcome
{
    ["step"] = $"{step}",
    ["pegs"] = new { A = pegs[Peg.A], B = pegs[Peg.B], C = pegs[Peg.C] },
};

Peg ToPeg(string name) => Enum.Parse<Peg>(name);
