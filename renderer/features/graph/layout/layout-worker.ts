import { arrange } from './arrange.ts';
import type { Plan } from './plan.ts';

addEventListener('message', ({ data, ports }: MessageEvent<Plan>) => {
  ports[0]?.postMessage(arrange(data));
});
