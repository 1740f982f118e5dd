import { useQuery } from '@tanstack/react-query';
import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Platform } from '#shared/platform.ts';
import { Button, Spinner, toastError, usePlatform } from '../../ui/index.ts';
import styles from './settings.module.css';

const useOpening = create(() => false);

export function useInSample(): boolean {
  const platform = usePlatform();
  // Entering or leaving reloads the window, so one answer lasts.
  return useQuery({ queryKey: ['inSample'], queryFn: () => platform.inSample(), staleTime: 'static' }).data ?? false;
}

export async function enterSample(platform: Platform): Promise<void> {
  useOpening.setState(true, true);
  await platform.setSample(true).catch((error: unknown) => {
    useOpening.setState(false, true);
    toastError(error);
  });
}

export function SampleBanner(): ReactNode {
  const platform = usePlatform();
  const inSample = useInSample();
  if (useOpening()) {
    return (
      <p role="status" className={styles.banner}>
        <Spinner />
        Opening the sample. It may take a few seconds to live through its months.
      </p>
    );
  }
  if (!inSample) return null;
  return (
    <section aria-label="Sample" className={styles.banner}>
      <BookOpen aria-hidden />
      <p>
        <strong>This is the sample:</strong> model-written fiction, kept apart from your own memory.
      </p>
      <Button size="sm" className={styles.end} onClick={() => void platform.setSample(false).catch(toastError)}>
        Leave the sample
      </Button>
    </section>
  );
}
