/**
 * Who keeps a compiled robots.txt file.
 *
 * Freeing a native object through a FinalizationRegistry costs more than compiling a file does, and waits
 * for a full collection and a turn of the event loop. Most files are asked at once and then dropped. So the
 * newest one borrows a single native slot, and keeps a snapshot of itself in a string, which V8 frees like
 * any other. Only a file that is asked after losing the slot gets a native object of its own.
 */

import { disown, type Handle, native, own, type Text } from "./native.js";

const { robotsCompile, robotsRestore } = native;
const SLOT = native.robotsSlot();
let newest: Compiled | undefined;

/** @internal */
export class Compiled {
  #held: Handle<"robots"> | string;

  static of(body: Text, agent: string, profile: string | null | undefined, verbatim: boolean): Compiled {
    // Even if what follows is cut short, no older file may go on using the slot.
    newest = undefined;
    return new Compiled(robotsCompile(SLOT, body, agent, profile, verbatim));
  }

  /** From a handle, or from the snapshot of the file that has just taken the slot. */
  constructor(held: Handle<"robots"> | string) {
    this.#held = held;
    // oxlint-disable-next-line no-this-alias -- this records who has the slot
    if (typeof held === "string") newest = this;
    else own(this, held);
  }

  free(): void {
    if (typeof this.#held !== "string") disown(this, this.#held);
  }

  /** It holds only until another file is compiled, so no user's code may run before it is used. */
  get handle(): Handle<"robots"> {
    const held = this.#held;
    if (typeof held !== "string") return held;
    return this === newest ? SLOT : (this.#held = own(this, robotsRestore(held)));
  }
}
