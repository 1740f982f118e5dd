import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export interface Finding {
  name: string;
  start: number;
  end: number;
}

type Rule = (typeof rules)[number];
type RuleContext = Parameters<Rule['create']>[0];
type Report = Parameters<RuleContext['report']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

const NAMES: Record<string, string> = {
  anthropic: 'Anthropic key',
  aws: 'AWS key',
  basicauth: 'password',
  'database-connection-string': 'database password',
  github: 'GitHub token',
  gitlab: 'GitLab token',
  huggingface: 'Hugging Face token',
  npm: 'npm token',
  openai: 'OpenAI key',
  privatekey: 'private key',
};

const PASSWORD_IN_ADDRESS = /^[a-z+:]+:\/\/[^:/\s]+:([^@/\s]+)@/di;

function nameOf(rule: Rule): string {
  const service = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
  return NAMES[service] ?? `${service.charAt(0).toUpperCase()}${service.slice(1)} token`;
}

function locate(text: string, { message, range }: Report): Pick<Finding, 'start' | 'end'> {
  // Where a secret follows its label, some rules give the label's start with the secret's length.
  const data: unknown = message.data;
  const secret = Object.values(data ?? {}).find(
    (value): value is string => typeof value === 'string' && value.length === range[1] - range[0],
  );
  const start = Math.max(range[0], secret ? text.indexOf(secret, range[0]) : 0);
  const end = start + range[1] - range[0];
  // The rest of an address is worth remembering.
  const password = PASSWORD_IN_ADDRESS.exec(text.slice(start, end))?.indices?.[1];
  return password ? { start: start + password[0], end: start + password[1] } : { start, end };
}

/** Secretlint's own runner is asynchronous, and text is masked inside transactions. Its rules need not wait. */
function scannerFor(rule: Rule): (text: string) => Finding[] {
  const name = nameOf(rule);
  const reports: Report[] = [];
  const handler = rule.create(
    {
      sharedOptions: {},
      createTranslator: () => (id, data) => ({ message: name, messageId: String(id), data }),
      report: (report) => void reports.push(report),
      ignore: () => undefined,
    },
    { enableIDScanRule: true },
  );
  return (text) => {
    // Given no path, a rule reads nothing but the content.
    void handler.file?.({ content: text } as Source);
    return reports
      .splice(0)
      .filter(({ message }) => message.messageId !== 'AWSAccountID')
      .map((report) => ({ name, ...locate(text, report) }));
  };
}

/** Without the filter by which a comment in the text could turn the rules off. */
const SCANNERS = rules.filter((rule) => rule.meta.type === 'scanner').map(scannerFor);

export function findBySecretlint(text: string): Finding[] {
  return SCANNERS.flatMap((scan) => scan(text));
}
