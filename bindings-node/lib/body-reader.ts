/** A response's body, from the bytes that arrive to the bytes that are judged. */

import { type ClientError, describeError } from "./arguments.js";
import type { Failure } from "./names.js";
import { HANDLE, native, Owner } from "./native.js";

/** Takes a body's raw chunks, and decodes gzip, deflate, br and zstd within the size limit. `Visit.bodyReader` makes one. */
export class BodyReader extends Owner<"Body"> {
  /** Takes the next chunk, and says whether more is wanted. */
  feed(chunk: Uint8Array): boolean {
    return native.bodyFeed(this[HANDLE], chunk);
  }

  /** The `body` and `error` to give to `respond`. Pass whatever ended the transfer early. */
  finish(error?: ClientError): { body: Uint8Array; error: Failure | null } {
    return native.bodyFinish(this[HANDLE], error == null ? null : describeError(error));
  }
}
