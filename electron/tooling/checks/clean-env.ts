const PERSONAL =
  /^(ANTHROPIC_|CLAUDE_|CODEX_HOME$|FORCE_COLOR$|XDG_(CONFIG|DATA|STATE)_HOME$|REVERIE_(HOME|MEMORY_DB|MODELS)$)/;

/** The environment of a test: a scratch home, and none of the keys, stores or client settings of whoever runs it. */
export function cleanEnv(home: string): Record<string, string> {
  const kept = Object.entries(process.env).flatMap(([name, value]): [string, string][] =>
    value === undefined || PERSONAL.test(name) ? [] : [[name, value]],
  );
  return { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home };
}
