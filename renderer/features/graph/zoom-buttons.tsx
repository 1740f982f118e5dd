import { Minus, Plus, Scan } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton, useHotkeys } from '../../ui/index.ts';
import type { Scene } from './canvas/scene.ts';
import styles from './graph.module.css';

const STEP = 1.5;

export function ZoomButtons({ scene }: { scene: Scene }): ReactNode {
  const zoomIn = (): void => scene.zoomBy(STEP);
  const zoomOut = (): void => scene.zoomBy(1 / STEP);
  const fit = (): void => scene.fit();
  useHotkeys({ '=': zoomIn, '-': zoomOut, '0': fit });
  return (
    <div className={styles.zoom}>
      <IconButton size="sm" icon={Plus} label="Zoom in" keys="=" onClick={zoomIn} />
      <IconButton size="sm" icon={Minus} label="Zoom out" keys="-" onClick={zoomOut} />
      <IconButton size="sm" icon={Scan} label="Fit to the window" keys="0" onClick={fit} />
    </div>
  );
}
