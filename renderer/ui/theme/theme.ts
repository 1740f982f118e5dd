import { create } from 'zustand';
import type { Settings } from '#shared/settings.ts';

type Theme = 'light' | 'dark';

const themeStore = create<Theme>(() => 'light');

/** Applies the setting, and follows the system for as long as it says so. Returns a function that stops following. */
export function followTheme(setting: Settings['theme']): () => void {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = (): void => {
    const system = systemIsDark.matches ? 'dark' : 'light';
    const theme = setting === 'system' ? system : setting;
    // The attribute goes first, so that whoever redraws on the change reads the new tokens.
    document.documentElement.dataset.theme = theme;
    themeStore.setState(theme, true);
  };
  apply();
  systemIsDark.addEventListener('change', apply);
  return () => {
    systemIsDark.removeEventListener('change', apply);
  };
}

export function useTheme(): Theme {
  return themeStore();
}

/** A token's present value, for a canvas, which cannot use `var()`. */
export function tokenValue(name: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}
