import { readFile } from 'node:fs/promises';
import {
  AlphaAction,
  ColorSpace,
  type IMagickImage,
  initializeImageMagick,
  MagickColors,
  MagickFormat,
  MagickGeometry,
  MagickImage,
  MagickReadSettings,
} from '@imagemagick/magick-wasm';
import { ReverieError } from '#shared/errors.ts';
import type { ReadFile } from '../../engine/ports/attachment-reader.ts';
import type { ImageFormat } from './formats.ts';

/** Claude refuses a longer side once a request holds more than 20 images. */
const LONGEST_SIDE = 2000;
/** Twice the size at which it is shown, for dense screens. */
const THUMBNAIL_SIDE = 480;
const MOST_PIXELS = 100_000_000;
/** A larger PNG is a photograph, which JPEG holds in a fraction of that. */
const MOST_PNG_BYTES = 1_500_000;
const JPEG_QUALITY = 85;
const DRAWINGS: readonly ImageFormat[] = ['PNG', 'GIF', 'BMP'];
/** A decoder only warns of these, and fills the rest of the picture with grey. */
const CUT_SHORT = /premature end|insufficient image data|unexpected end/i;

await initializeImageMagick(await readFile(new URL(import.meta.resolve('@imagemagick/magick-wasm/magick.wasm'))));

function within(side: number): MagickGeometry {
  return new MagickGeometry(`${side}x${side}>`);
}

function encoded(image: IMagickImage, format: MagickFormat): Uint8Array {
  return image.write(format, (bytes) => Uint8Array.from(bytes));
}

/** Upright, opaque, no larger than a model takes, and without its metadata, such as where a photo was taken. */
function prepare(image: IMagickImage): void {
  image.resize(within(LONGEST_SIDE));
  image.autoOrient();
  image.colorSpace = ColorSpace.sRGB;
  // Some servers put black behind what is transparent, which hides black text.
  image.backgroundColor = MagickColors.White;
  image.alpha(AlphaAction.Remove);
  image.alpha(AlphaAction.Off);
  image.depth = 8;
  image.strip();
}

function decode(name: string, content: Buffer, format: ImageFormat, image: IMagickImage): void {
  // Naming the format keeps ImageMagick's other decoders away from the file.
  const settings = new MagickReadSettings({ format, frameIndex: 0, frameCount: 1 });
  image.ping(content, settings);
  if (image.width * image.height > MOST_PIXELS)
    throw new ReverieError(
      'too-large',
      `${name} is ${image.width} × ${image.height} pixels, and the limit is ${MOST_PIXELS / 1e6} million. Scale it down.`,
    );
  // A JPEG can be decoded at a fraction of its size, which is much quicker.
  const scale = LONGEST_SIDE / Math.max(image.width, image.height);
  if (scale < 1)
    settings.setDefine('jpeg:size', `${Math.ceil(image.width * scale)}x${Math.ceil(image.height * scale)}`);
  const warnings: string[] = [];
  image.onWarning = ({ error }) => warnings.push(error.message);
  image.read(content, settings);
  if (warnings.some((warning) => CUT_SHORT.test(warning))) throw new Error('It is cut short.');
}

/** As a PNG or a JPEG, which every model that sees takes. Of an animation, the first frame. */
export function readImage(name: string, content: Buffer, format: ImageFormat): ReadFile {
  const image = MagickImage.create();
  try {
    decode(name, content, format, image);
    prepare(image);
    const png = DRAWINGS.includes(format) ? encoded(image, MagickFormat.Png) : null;
    const isPng = png !== null && png.length <= MOST_PNG_BYTES;
    image.quality = JPEG_QUALITY;
    const bytes = isPng ? png : encoded(image, MagickFormat.Jpeg);
    const { width, height } = image;
    image.thumbnail(within(THUMBNAIL_SIDE));
    return {
      name,
      kind: 'image',
      mediaType: isPng ? 'image/png' : 'image/jpeg',
      bytes,
      width,
      height,
      thumbnail: encoded(image, MagickFormat.Jpeg),
      pages: null,
      passages: [],
      masked: [],
    };
  } catch (cause) {
    if (cause instanceof ReverieError) throw cause;
    throw new ReverieError('unreadable-file', `${name} is a damaged image. Check that it opens, and save it again.`, {
      cause,
    });
  } finally {
    image.dispose();
  }
}
