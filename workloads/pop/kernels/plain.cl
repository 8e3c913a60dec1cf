/* The loops as a first port has them: a work-item for each cell or, where a level depends on the
 * one above, for each column. */

KERNEL(pop_state_plain)
(FIELD temp, FIELD salt, RESULT rho, RESULT drho_dt, RESULT drho_ds, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    FOR_EACH_2D (column, shape.columns, k, nz) {
        const size_t at = k * pitch + column;
        const Density density = density_at(water_of(temp[at], salt[at]), table + k * EOS_ENTRIES);
        rho[at] = density.rho;
        drho_dt[at] = density.by_temp;
        drho_ds[at] = density.by_salt;
    }
}

KERNEL(pop_buoydiff_plain)
(FIELD temp, FIELD salt, COUNTS kmt, RESULT dbloc, RESULT dbsfc, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    FOR_EACH_2D (column, shape.columns, k, nz) {
        const size_t at = k * pitch + column, below = at + pitch;
        const Water own = water_of(temp[at], salt[at]);
        dbsfc[at] =
            k == 0 ? ZERO
                   : buoyancy(water_of(temp[column], salt[column]), own, table + k * EOS_ENTRIES);
        dbloc[at] = (int)k + 1 < kmt[column] ? buoyancy(own, water_of(temp[below], salt[below]),
                                                        table + (k + 1) * EOS_ENTRIES)
                                             : ZERO;
    }
}

INLINE Layer layer_at(real temp, real salt, FIELD level) {
    return layer_of(temp, salt, density_at(water_of(temp, salt), level));
}

KERNEL(pop_ddmix_plain)
(FIELD temp, FIELD salt, FIELD kappa_t, FIELD kappa_s, RESULT ddmix_t, RESULT ddmix_s,
 SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    FOR_EACH_2D (column, shape.columns, k, nz) {
        const size_t at = k * pitch + column, below = at + pitch;
        Pair kappa = {kappa_t[at], kappa_s[at]};
        if (k + 1 < nz)
            kappa = double_diffusion(
                layer_at(temp[at], salt[at], table + k * EOS_ENTRIES),
                layer_at(temp[below], salt[below], table + (k + 1) * EOS_ENTRIES), kappa);
        ddmix_t[at] = kappa.temp;
        ddmix_s[at] = kappa.salt;
    }
}

KERNEL(pop_hdifft_plain)(FIELD temp, FIELD salt, RESULT hdiff_t, RESULT hdiff_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    FOR_EACH_2D (column, shape.columns, k, nz) {
        const Place place = place_of(shape, (uint)column);
        const Sides open = open_faces(faces_of(table, shape, place), (uint)k);
        hdiff_t[k * pitch + column] = diffusion(star_of(temp + k * pitch, shape, place), open);
        hdiff_s[k * pitch + column] = diffusion(star_of(salt + k * pitch, shape, place), open);
    }
}

INLINE real advect(FIELD tracer, Shape shape, Place place, uint k, Sides through, real half_inverse,
                   real w_top, real w_bottom, Thickness level) {
    const size_t at = k * shape.pitch + place.column;
    const real top = k > 0 ? vertical_flux(w_top, tracer[at - shape.pitch], tracer[at]) : ZERO;
    const real bottom =
        k + 1 < shape.nz ? vertical_flux(w_bottom, tracer[at], tracer[at + shape.pitch]) : ZERO;
    return flux_divergence(star_of(tracer + k * shape.pitch, shape, place), through, half_inverse,
                           top - bottom, level);
}

KERNEL(pop_advt_plain)
(FIELD temp, FIELD salt, FIELD u, FIELD v, FIELD w0, FIELD area, FIELD dxu, FIELD dyu, RESULT adv_t,
 RESULT adv_s, RESULT w, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    FOR_EACH (column, shape.columns) {
        const Place place = place_of(shape, (uint)column);
        const Corners dx = corners_of(dxu, shape, place), dy = corners_of(dyu, shape, place);
        const real half_inverse = REAL(0.5) / area[column];
        real top = w0[column];
        for (uint k = 0; k < nz; k++) {
            const Thickness level = thickness_of(table, shape, k);
            const size_t plane = k * shape.pitch;
            const Sides through = transports(times(corners_of(u + plane, shape, place), dy),
                                             times(corners_of(v + plane, shape, place), dx));
            const real bottom = velocity_below(top, through, half_inverse, table[column], level);
            adv_t[plane + column] =
                advect(temp, shape, place, k, through, half_inverse, top, bottom, level);
            adv_s[plane + column] =
                advect(salt, shape, place, k, through, half_inverse, top, bottom, level);
            w[plane + column] = top = bottom;
        }
    }
}

INLINE void mix_column(FIELD old, FIELD increment, FIELD kappa, RESULT mixed, Sweep sweep,
                       FIELD table, Shape shape) {
    Row rows[POP_LEVELS];
    for (uint k = 0; k < shape.nz; k++)
        rows[k] = eliminate(&sweep, kappa[k * shape.pitch], increment[k * shape.pitch],
                            table + k * VMIX_ENTRIES, k);
    real y = ZERO;
    for (uint k = shape.nz; k-- > 0;) {
        y = rows[k].f + rows[k].e * y;
        mixed[k * shape.pitch] = old[k * shape.pitch] + y;
    }
}

KERNEL(pop_impvmixt_plain)
(FIELD temp, FIELD salt, FIELD rhs_t, FIELD rhs_s, FIELD kappa_t, FIELD kappa_s, COUNTS kmt,
 FIELD psurf, RESULT vmix_t, RESULT vmix_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    FOR_EACH (at, shape.columns) {
        const Sweep sweep = begin_sweep((real)kmt[at], psurf[at], table);
        mix_column(temp + at, rhs_t + at, kappa_t + at, vmix_t + at, sweep, table, shape);
        mix_column(salt + at, rhs_s + at, kappa_s + at, vmix_s + at, sweep, table, shape);
    }
}

KERNEL(pop_barotropic_plain)
(FIELD x, FIELD centre, FIELD north, FIELD east, FIELD diagonal, RESULT y, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    (void)table;
    FOR_EACH (column, shape.columns)
        y[column] =
            nine_point(x, centre, north, east, diagonal, shape, place_of(shape, (uint)column));
}
