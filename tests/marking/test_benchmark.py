import json

from benchmarks.typed_answers import print_questions, score


def test_the_benchmark_counts_unfair_marks_of_its_own_questions(vault, tmp_path, capsys):
    note = vault.write("Note.md", "```drill\npick a = 2..99\nanswer s = 2a\nQ: <<a>>\n```")
    print_questions([str(note)], 3)
    questions = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    forms = ("2 × {}", "3 × {}", "2 × {} ×")
    answers = [
        {**question, "typed": [form.format(question["question"].strip("$"))], "expected": "right"}
        for question, form in zip(questions, forms, strict=True)
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, answers)), encoding="utf-8")
    score(tmp_path / "answers.jsonl")
    assert capsys.readouterr().out.endswith("3 answers: 1 marked unfairly, 1 not understood (33.3%)\n")
