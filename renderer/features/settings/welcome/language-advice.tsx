import { Languages } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Button, Callout, useQuery } from '../../../ui/index.ts';
import { useInstall, useInstallation } from '../models/use-install.ts';

/** The welcome chose a model before there was any history to show the user's language. */
export function LanguageAdvice(): ReactNode {
  const isLight = useQuery('models.status', {}).data?.embedding.model === 'light';
  const { data, refetch } = useQuery('models.offers', {}, { enabled: isLight });
  // The offers do not follow the store, and it is the latest import that may have changed them.
  useEffect(() => {
    if (isLight) void refetch();
  }, [isLight, refetch]);
  const offers = data?.embedding;
  const { install } = useInstall('embedding');
  const isInstalling = useInstallation('embedding') !== null;
  const knowsOnlyEnglish = offers?.find(({ name }) => name === 'light')?.drawback?.includes('only English');
  const better = offers?.find(({ name }) => name === 'multilingual');
  if (!isLight || !knowsOnlyEnglish || !better || isInstalling) return null;
  return (
    <Callout icon={Languages} actions={<Button onClick={() => void install(better.name)}>Use {better.title}</Button>}>
      You seem to write in more than English, which is the only language that the recall model in use knows.
    </Callout>
  );
}
