const MOST_TRIES = 64;

class Unclear extends Error {}

// What `attempt` returns, or the Unclear that it throws.
function orUnclear(attempt) {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Unclear) return error;
    throw error;
  }
}

class Conventions {
  constructor(chosen) {
    Object.assign(this, { chosen, untried: [] });
  }

  choose(question, options) {
    if (!(question in this.chosen)) {
      for (let index = 1; index < options.length; index++) this.untried.push({ ...this.chosen, [question]: index });
      this.chosen[question] = 0;
    }
    return options[this.chosen[question]];
  }

  allow(question) {
    return this.choose(question, [false, true]);
  }
}

function underEachConvention(read) {
  const [results, failures, waiting] = [[], [], [{}]];
  for (let tries = 0; tries < MOST_TRIES && waiting.length; tries++) {
    const conventions = new Conventions(waiting.shift());
    const result = orUnclear(() => read(conventions));
    if (result instanceof Unclear) failures.push(result);
    else if (!results.some((known) => isSame(known, result))) results.push(result);
    waiting.push(...conventions.untried);
  }
  if (!results.length) throw failures[0];
  return results;
}
