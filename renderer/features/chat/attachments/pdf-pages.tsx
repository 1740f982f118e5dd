import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { getDocumentProxy } from 'unpdf';
import { toFailure } from '#shared/errors.ts';
import { Callout, Loading } from '../../../ui/index.ts';
import styles from './attachments.module.css';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** In pixels: twice the width at which a page is shown, for dense screens. */
const PAGE_WIDTH = 1200;
/** PDF.js decodes these with WebAssembly, which the page may not run, and leaves them blank. */
const UNDRAWN_PICTURES = /\/(CCITTFax|JBIG2|JPX)Decode/;

async function draw(pdf: Pdf, number: number, canvas: HTMLCanvasElement): Promise<void> {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: PAGE_WIDTH / page.getViewport({ scale: 1 }).width });
  Object.assign(canvas, { width: viewport.width, height: viewport.height });
  await page.render({ canvas, viewport }).promise;
}

/** It is drawn when it is first scrolled to. */
function Page({ pdf, number, onError }: { pdf: Pdf; number: number; onError: (error: unknown) => void }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      watcher.disconnect();
      draw(pdf, number, element).catch(onError);
    });
    watcher.observe(element);
    return () => watcher.disconnect();
  }, [pdf, number, onError]);
  // Until then it has the shape of A4.
  return <canvas ref={canvas} role="img" aria-label={`Page ${number}`} width={21} height={30} />;
}

export function PdfPages({ name, base64 }: { name: string; base64: string }): ReactNode {
  const [pdf, setPdf] = useState<Pdf | null>(null);
  const [error, setError] = useState<unknown>(null);
  const hasBlanks = useMemo(() => UNDRAWN_PICTURES.test(atob(base64)), [base64]);
  useEffect(() => {
    const opening = import('unpdf').then((unpdf) =>
      unpdf.getDocumentProxy(Uint8Array.fromBase64(base64), { verbosity: 0 }),
    );
    opening.then(setPdf, setError);
    return () => void opening.then((opened) => opened.loadingTask.destroy(), setError);
  }, [base64]);

  if (error !== null)
    return (
      <Callout tone="danger">Its pages cannot be shown here ({toFailure(error).message}). Save it to see them.</Callout>
    );
  if (!pdf) return <Loading />;
  return (
    <div role="document" aria-label={`Pages of ${name}`} tabIndex={0} className={styles.pages}>
      {hasBlanks && <Callout>Some of its scanned pictures cannot be drawn here. Save it to see them.</Callout>}
      {Array.from({ length: pdf.numPages }, (_, index) => (
        <Page key={index} pdf={pdf} number={index + 1} onError={setError} />
      ))}
    </div>
  );
}
