const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(?:_|$)|_(?:PASS|PWD|PAT|AUTH|DSN)$/i;
/** These say where a secret is, or what kind it is. */
const ABOUT_A_SECRET = /_(?:FILE|PATH|DIR|URL|NAME|TYPE)$|^GOLDPAN_KEYS$|_TOKENS$/i;
const PASSWORD_IN_ADDRESS = /:\/\/[^\s/:@]*:([^\s/]+)@/;
/** A shorter value is a placeholder, and taking it out would damage ordinary words. */
const SHORTEST_SECRET = 6;

const fromEnvironment = (name: string): string | undefined => process.env[name]?.trim() || undefined;

export const modelKey = (): string | undefined =>
  fromEnvironment('GOLDPAN_API_KEY') ?? fromEnvironment('OPENAI_API_KEY');

export const agentToken = (): string | undefined => fromEnvironment('GOLDPAN_AGENT_TOKEN');

/** It has no fallback: the other keys are for hosts that a run names, and this one's host is set in the config. */
export const productionJudgeKey = (): string | undefined => fromEnvironment('GOLDPAN_PRODUCTION_JUDGE_API_KEY');

const isSameServer = (one: string, other: string | undefined): boolean =>
  other !== undefined && URL.parse(one)?.origin === URL.parse(other)?.origin;

/** The model's key serves the judge only at the same scheme, host and port. */
export function judgeKey(judgeUrl: string, modelUrl: string | undefined): string | undefined {
  return fromEnvironment('GOLDPAN_JUDGE_API_KEY') ?? (isSameServer(judgeUrl, modelUrl) ? modelKey() : undefined);
}

/** A simulated user borrows the key of the judge or the model in the same way. */
export function userKey(
  userUrl: string,
  judgeUrl: string | undefined,
  modelUrl: string | undefined,
): string | undefined {
  const borrowed = isSameServer(userUrl, modelUrl) ? modelKey() : undefined;
  return (
    fromEnvironment('GOLDPAN_USER_API_KEY') ??
    (isSameServer(userUrl, judgeUrl) ? judgeKey(userUrl, modelUrl) : borrowed)
  );
}

/**
 * Removes the secrets of this process's environment from a text. Servers and agents may print them, and the privacy
 * filter knows only common forms.
 */
export function createSecretScrubber(): (text: string) => string {
  const secrets = Object.entries(process.env)
    .flatMap(([name, value = '']) => [
      SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name) ? value.trim() : '',
      PASSWORD_IN_ADDRESS.exec(value)?.[1] ?? '',
    ])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, 'SECRET_REDACTED'), text);
}
