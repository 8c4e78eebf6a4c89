// The shapes of the protocol, as far as the page reads them.

/**
 * @typedef {{seat: number, name: string, status: string, awaited: boolean, clock_ms?: number,
 *   bank_ms?: number, away?: boolean}} Seat
 * @typedef {{match: string, game: string, turn: number, status: string, your_turn: boolean,
 *   mode?: string, room?: string, seat?: number, seats?: Seat[], hinted?: boolean,
 *   closes_at?: number, finished?: boolean, rated?: boolean, unrated?: string}} View
 * @typedef {{ev: string, seat?: number, guess?: string, strikes?: number,
 *   balls?: number}} MatchEvent
 * @typedef {{view: View, events?: MatchEvent[], history?: MatchEvent[],
 *   narration: string}} Moved
 * @typedef {{name: string, host?: boolean, bot?: boolean, ready?: boolean, away?: boolean}} Member
 * @typedef {{room: string, game: string, mode: string, playing: boolean, seats: number,
 *   players: Member[]}} Room
 * @typedef {{name: string, type: string, min?: number, max?: number, choices?: string[]}} Option
 * @typedef {{game: string, modes: string[], options: Option[]}} Rules
 * @typedef {{rules: Rules[], passwords: boolean, lang: string,
 *   limits: {chat_characters: number}}} Hello
 * @typedef {Record<string, any>} Message Any line of the protocol.
 */

/**
 * @typedef {object} Board
 * @property {(view: any, events: MatchEvent[]) => Node} draw
 * @property {(key: string, view: any) => boolean} press Whether the key meant something.
 * @property {() => Node} picture For the game's cabinet.
 */

export {};
