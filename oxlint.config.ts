// Oxlint checks ESLint's rules in seconds where ESLint takes minutes. The few that it lacks are checked by the soak.
import migrate from '@oxlint/migrate';
import rules from './eslint.config.js';

export default await migrate(
  rules,
  { options: { respectEslintDisableDirectives: false } },
  { typeAware: true, withNursery: true },
);
